/* Real drivers' prints of our own shaders, in corpus/nir: read from logs, written back, mutated and reduced. */
#include "tests/support/test.h"

#include <ctype.h>

#include "core/formats.h"
#include "core/ir/nir/nir.h"
#include "fuzzers/registry.h"
#include "fuzzers/system/files.h"
#include "reducers/reduce.h"

#define RADV "corpus/nir/int8.radv-26.2.nir"

static const char *contents(const char *path)
{
    struct sf_bytes bytes;

    assert_null(sf_read_file(test_arena(), path, &bytes));
    return sf_copy(test_arena(), bytes.data, bytes.size);
}

static sf_string_vec corpus(void)
{
    sf_string_vec paths = {0}, prints = {0};

    assert_null(sf_list_files(test_arena(), "corpus/nir", &paths));
    assert_true(paths.count >= 7);
    sf_vec_for (path, &paths)
        sf_vec_push(test_arena(), &prints, contents(*path));
    return prints;
}

static struct sf_program nir(const char *text)
{
    return (struct sf_program){&sf_nir_format, sf_bytes_of(text)};
}

static const char *replaced(const char *text, const char *old, const char *new)
{
    struct sf_text result = {.arena = test_arena()};

    assert_contains(text, old);
    for (const char *at; (at = strstr(text, old)) != NULL; text = at + strlen(old))
        sf_text_printf(&result, "%.*s%s", (int)(at - text), text, new);
    sf_text_add(&result, text);
    return result.data;
}

static const char *broken_print(void)
{
    return replaced(contents(RADV), "= phi b0: ", "= phi b77: ");
}

static struct sf_report check_file(const char *text, const char *option_words)
{
    struct sf_options options = test_options(option_words);
    struct sf_report report = {.arena = test_arena()};
    struct sf_input input;

    if (sf_input_read(sf_bytes_of(text), &options, &input, &report))
        sf_input_check(&input, &options, &report);
    return report;
}

static enum sf_verdict verdict_of(const char *text)
{
    struct sf_report report = check_file(text, "--gfx 9");

    return sf_report_verdict(&report);
}

/* Without blanks, the prefix, the chains after derefs, and the constants shown beside sources. */
static const char *essence(const struct sf_nir_print *print)
{
    struct sf_text text = {.arena = test_arena()};

    for (struct sf_bytes rest = print->text, line; sf_next_line(&rest, &line);) {
        struct sf_bytes own = sf_nir_own_text(print, line);
        const char *start = sf_copy(test_arena(), own.data, own.size);

        for (const char *at = start; *at && !sf_starts_with(at, "// &"); at++) {
            if (at > start && isdigit(at[-1]) && sf_starts_with(at, " (") && strchr("-0123456789", at[2]))
                at = strchr(at, ')');
            else if (*at != ' ')
                sf_text_char(&text, *at);
        }
    }
    return text.data;
}

TEST(the_corpus_is_valid_and_is_written_as_mesa_printed_it)
{
    sf_string_vec prints = corpus();

    sf_vec_for (original, &prints) {
        struct sf_text text = {.arena = test_arena()};
        struct sf_nir_print print, again;

        assert_int_equal(verdict_of(*original), SF_VALID);
        assert_true(sf_nir_next_print(&(struct sf_nir_log){sf_bytes_of(*original)}, &print));
        sf_nir_write(&text, sf_nir_parse(test_arena(), &print, NULL));
        assert_true(sf_nir_next_print(&(struct sf_nir_log){sf_text_bytes(&text)}, &again));
        assert_string_equal(essence(&again), essence(&print));
    }
}

static uint32_t count_lines(const char *text, const char *end)
{
    uint32_t count = 0;

    for (; text < end; text++)
        count += *text == '\n';
    return count;
}

TEST(a_fault_is_found_on_its_line_wherever_the_print_stands)
{
    const char *good = contents(RADV), *bad = broken_print();
    const char *function = replaced(strstr(bad, "impl main"), "impl main", "impl fragmentMain");
    const char *logged = sf_printf(test_arena(), "I: %s", replaced(function, "\n", "\nI: "));
    const char *files[] = {
        bad,
        strstr(bad, "impl main"),
        replaced(bad, "\n", "\r\n"),
        replaced(bad, "    ", ""),
        replaced(bad, "%", "ssa_"),
        sf_printf(test_arena(), "starting\n%s\nNIR after {\n%s\ndone }\n%s", good, bad, good),
        sf_printf(test_arena(), "\n    %s", replaced(bad, "\n", "\n    ")),
        sf_printf(test_arena(), "[ 9.99] I: %s", replaced(bad, "\n", "\nanother thread {\n[10.01] I: ")),
        sf_printf(test_arena(), "[9.99] %s", replaced(bad, "\n", "\n[10.01] ")),
        sf_printf(test_arena(), "compiling... %s", bad),
        function,
        logged,
        sf_printf(test_arena(), "%s\nafter a pass:\n%s", good, function),
        sf_printf(test_arena(), "%s\nI: %s", logged, replaced(good, "\n", "\nI: ")),
        sf_printf(test_arena(), "I: %s\n%s", replaced(good, "\n", "\nI: "), function),
        sf_printf(test_arena(), "%s\n%s", bad, contents("corpus/gpu/int8.gfx9.selected.aco")),
    };

    for (size_t i = 0; i < SF_COUNT(files); i++) {
        struct sf_report report = check_file(files[i], "");

        assert_int_equal(sf_report_verdict(&report), SF_INVALID);
        assert_string_equal(report.diagnostics.data[0].rule->id, "ir.phi.predecessor");
        assert_int_equal(report.diagnostics.data[0].line, 1 + count_lines(files[i], strstr(files[i], "b77: ")));
        assert_contains(report.diagnostics.data[0].excerpt, "b77: ");
        assert_int_equal(verdict_of(replaced(files[i], "b77: ", "b0: ")), SF_VALID);
    }
}

TEST(the_complaints_of_mesas_validator_are_passed_over)
{
    assert_int_equal(verdict_of(replaced(contents(RADV), "break\n", "break error: a (f.c:1)\nerror: b\n\n")), SF_VALID);
}

TEST(old_syntax_and_a_lone_header_are_unsupported)
{
    static const char *const dumps[] = {"shader: MESA_SHADER_COMPUTE\nworkgroup-size: 1, 1, 1\n",
                                        "NIR:\nimpl main {\n\tblock block_0:\n}\n",
                                        "decl_function main (0 params)\nimpl main {\n\tdecl_reg vec1 32 r0\n}\n"};

    for (size_t i = 0; i < SF_COUNT(dumps); i++) {
        struct sf_report report = check_file(dumps[i], "");

        assert_int_equal(sf_report_verdict(&report), SF_UNSUPPORTED);
        assert_string_equal(report.diagnostics.data[0].rule->id, "ir.text.mesa-nir");
    }
    assert_false(sf_nir_format.recognise_text(sf_bytes_of("impl Shader {\n}\nprev_shader: MESA_SHADER_%s\n")));
}

TEST(a_print_that_is_cut_short_is_never_valid)
{
    const char *text = contents(RADV);
    struct sf_options options = test_options("");

    for (size_t size = 0; text + size < strrchr(text, '}'); size += 7) {
        struct sf_program cut = {&sf_nir_format,
                                 sf_copy_bytes(test_arena(), (struct sf_bytes){(const uint8_t *)text, size})};

        assert_int_not_equal(sf_program_verdict(test_arena()->heap, cut, &options), SF_VALID);
    }
}

TEST(nesting_is_limited)
{
    struct sf_text text = {.arena = test_arena()};

    sf_text_add(&text, "impl main {\n");
    for (unsigned i = 0; i <= SF_IR_MAX_DEPTH; i++)
        sf_text_printf(&text, "block b%u:\nloop {\n", i);

    struct sf_report report = check_file(text.data, "");

    assert_contains(report.diagnostics.data[0].message, "less deeply nested");
}

TEST(what_each_use_reads_again_is_limited)
{
    const char *print = "impl main {\nblock b0:\n32 %0 = undefined\n"
                        "32 %1 = @decl_reg (num_components=1, num_array_elems=0, bit_size=32)\n"
                        "32 %2 = deref_cast (T *)%0 (ssbo uint[1]D)\n32 %3 = deref_array &(*%2)[0] (ssbo uintD)\n"
                        "block b1:\n}\n";
    const char *eight = replaced(print, "D", "DDDDDDDD");

    assert_int_equal(verdict_of(replaced(eight, "D", "[2]")), SF_VALID);
    assert_int_equal(verdict_of(replaced(eight, "D", "[2][2][2][2][2][2][2][2]")), SF_UNSUPPORTED);

    struct sf_report report = check_file(replaced(print, "=32", sf_printf(test_arena(), "=32, x=%0256d", 0)), "");

    assert_contains(report.diagnostics.data[0].message, "at most 256 bytes");
}

TEST(a_message_calls_a_function_by_its_name)
{
    struct sf_report report = check_file("impl shade {\nblock b0:\nblock b1:\n32 %0 = undefined\n}\n", "");

    assert_contains(report.diagnostics.data[0].message, "the end block of shade ");
}

static struct sf_program mutant_of(const sf_string_vec *prints, enum sf_mutation kind, uint32_t seed)
{
    struct sf_options options = test_options("");
    struct sf_choices choices = sf_choices_from_seed(kind, seed);
    struct sf_mutate_request request = {&options, kind, sf_bytes_of(prints->data[seed % prints->count]),
                                        sf_bytes_of(prints->data[seed / 2 % prints->count])};

    return (struct sf_program){&sf_nir_format,
                               sf_mutator_for(&sf_nir_format)->mutate(test_arena(), &choices, &request)};
}

TEST(careful_mutants_are_mostly_valid_and_new)
{
    sf_string_vec prints = corpus();
    struct sf_map seen = {0};

    for (uint32_t seed = 0; seed < 200; seed++) {
        struct sf_program mutant = mutant_of(&prints, seed < 150 ? SF_MUTATE_KEEP_VALID : SF_MUTATE_CROSSOVER, seed);

        if (!test_check(mutant, "").diagnostics.count)
            sf_map_add(test_arena(), &seen, sf_hash(mutant.bytes));
    }
    assert_in_range(seen.count, 130, 200);
}

TEST(near_misses_break_many_rules_and_reduce_to_ten_instructions)
{
    sf_string_vec prints = corpus();
    struct sf_options options = test_options("");
    struct sf_map rules = {0};

    for (uint32_t seed = 0; seed < 250; seed++) {
        struct sf_program mutant = mutant_of(&prints, SF_MUTATE_NEAR_MISS, seed);
        struct sf_report report = test_check(mutant, "");
        const struct sf_diagnostic *error = sf_report_first_error(&report);

        if (!error || !sf_map_add(test_arena(), &rules, (uintptr_t)error->rule))
            continue;

        struct sf_reduce_result result =
            sf_reduce(test_arena(), mutant, &(struct sf_reduce_request){&options, error->rule});

        test_expect(result.program, "", error->rule->id);
        if (result.instructions > 10)
            fail_msg("%s reduced only to:\n%s", error->rule->id, result.program.bytes.data);
    }
    assert_in_range(rules.count, 20, 100);
}

static enum sf_test_outcome has_text(void *wanted, struct sf_program candidate)
{
    return sf_bytes_find(candidate.bytes, wanted) ? SF_TEST_INTERESTING : SF_TEST_UNINTERESTING;
}

TEST(a_log_reduces_to_one_valid_print_in_mesas_syntax)
{
    struct sf_options options = test_options("");
    sf_string_vec prints = corpus();
    struct sf_reduce_request request = {&options, .context = "@load_ssbo", .test = has_text};
    const char *log =
        sf_printf(test_arena(), "log\n%s\nlog\n%s", contents("corpus/nir/int8.nvk-26.2.nir"), contents(RADV));

    assert_string_equal(sf_reduce(test_arena(), nir(log), &request).program.bytes.data,
                        "shader: MESA_SHADER_COMPUTE\n"
                        "decl_function main () (entrypoint)\n\n"
                        "impl main {\n"
                        "    con block b0:  // preds:\n"
                        "    con 32    %0 = load_const (0x00000000)\n"
                        "    div 8     %1 = @load_ssbo (%0 (0x0), %0 (0x0)) (access=none, align_mul=1, align_offset=0, "
                        "offset_shift=0)\n"
                        "                   // succs: b1\n"
                        "    block b1:\n"
                        "}\n\n");
    for (char *const *wanted = (char *const[]){" else b", "@store_deref", "@load_reg", ")txd", NULL}; *wanted;
         wanted++) {
        request.context = *wanted;

        struct sf_reduce_result result = sf_reduce(test_arena(), nir(sf_join(test_arena(), &prints, "\n")), &request);

        test_expect(result.program, "", NULL);
        assert_in_range(result.instructions, 2, 6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_corpus_is_valid_and_is_written_as_mesa_printed_it),
        cmocka_unit_test(a_fault_is_found_on_its_line_wherever_the_print_stands),
        cmocka_unit_test(the_complaints_of_mesas_validator_are_passed_over),
        cmocka_unit_test(old_syntax_and_a_lone_header_are_unsupported),
        cmocka_unit_test(a_print_that_is_cut_short_is_never_valid),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(what_each_use_reads_again_is_limited),
        cmocka_unit_test(a_message_calls_a_function_by_its_name),
        cmocka_unit_test(careful_mutants_are_mostly_valid_and_new),
        cmocka_unit_test(near_misses_break_many_rules_and_reduce_to_ten_instructions),
        cmocka_unit_test(a_log_reduces_to_one_valid_print_in_mesas_syntax),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
