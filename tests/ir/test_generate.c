/* Properties of the IR generator, its faults, the mutator and the reducer, on seeded programs. */
#include "tests/ir/ir_test.h"

#include "core/ir/edit.h"
#include "core/ir/interpret/interpret.h"
#include "core/ir/text/names.h"
#include "fuzzers/generate/generator.h"
#include "fuzzers/generate/ir/writer.h"
#include "fuzzers/mutate/mutator.h"
#include "reducers/reduce.h"

static struct sf_arena work;
static struct sf_options options;

static struct sf_bytes generate(uint64_t seed, uint32_t size, const struct sf_rule *fault, uint64_t without)
{
    struct sf_choices choices = sf_choices_from_seed(seed, 0);

    return sf_ir_generator.generate(&work, &choices, &(struct sf_generate_request){&options, size, without, fault});
}

static struct sf_report check(struct sf_bytes text)
{
    struct sf_report report = {.arena = &work};

    sf_ir_format.check(text, &options, &report);
    return report;
}

static int reset_work(void **state)
{
    (void)state;
    sf_arena_reset(&work);
    return 0;
}

TEST(programs_are_valid_round_trip_and_use_every_operation)
{
    bool seen[SF_IR_INSTR_KIND_COUNT][SF_IR_OP_COUNT] = {0};

    for (uint64_t seed = 0; seed < 700; seed++, sf_arena_reset(&work)) {
        struct sf_bytes text = generate(seed, 0, NULL, 0);
        struct sf_ir_shader *shader = ir_valid_shader(&work, text);
        struct sf_ir_editor editor = sf_ir_edit_begin(shader);

        assert_string_equal(sf_ir_print(&work, shader).data, text.data);
        sf_vec_for (instr, &editor.instrs)
            seen[(*instr)->kind][(*instr)->op] = true;
    }
    for (unsigned kind = 0; kind < SF_IR_INSTR_KIND_COUNT; kind++) {
        for (unsigned op = 0; sf_ir_opcode_name(kind, op); op++) {
            if (!seen[kind][op])
                fail_msg("no program has %s", sf_ir_opcode_name(kind, op));
        }
    }
}

TEST(any_bytes_give_a_valid_program)
{
    static uint8_t bytes[4096];

    for (unsigned fill = 0; fill < 256; fill += 15, sf_arena_reset(&work)) {
        struct sf_choices choices =
            sf_choices_from_bytes((struct sf_bytes){memset(bytes, (int)fill, sizeof bytes), sizeof bytes});

        ir_valid_shader(&work, sf_ir_generator.generate(&work, &choices, &(struct sf_generate_request){&options}));
    }
}

TEST(features_can_be_turned_off)
{
    static const char *const traces[] = {":8",   ":16",  ":64",  "= f", "reg ",   "_var ",
                                         " if ", "loop", "call", "tex", "atomic", "undef"};

    for (uint64_t seed = 0; seed < 20; seed++) {
        const char *text = (const char *)generate(seed, 200, NULL, SF_IR_WITH_ALL).data;

        for (size_t i = 0; i < SF_COUNT(traces); i++) {
            for (const char *at = text; (at = strstr(at, traces[i])) != NULL; at++) {
                if (!sf_starts_with(at, "= find_lsb"))
                    fail_msg("found \"%s\" in:\n%s", traces[i], text);
            }
        }
    }
}

static struct sf_execution run(struct sf_bytes text)
{
    static uint8_t data[3][SF_IR_GENERATED_BUFFER_SIZE];
    struct sf_buffer buffers[] = {{SF_BUFFER_STORAGE, .size = sizeof *data, data[0]},
                                  {SF_BUFFER_UNIFORM, .binding = 1, .size = sizeof *data, data[1]},
                                  {SF_BUFFER_PUSH_CONSTANT, .size = sizeof *data, data[2]}};
    struct sf_launch launch = {{1, 1, 1}};

    memset(data, 3, sizeof data);
    sf_vec_append(&work, &launch.buffers, buffers, SF_COUNT(buffers));
    return sf_ir_execute(&work, sf_ir_prepare(&work, ir_valid_shader(&work, text)), &launch,
                         &(struct sf_exec_options){.fuel = 50000, true, true});
}

TEST(most_compute_programs_run_to_the_end)
{
    unsigned finished = 0;

    for (uint64_t seed = 0; seed < 200; seed++, sf_arena_reset(&work))
        finished += run(generate(seed, 150, NULL, SF_IR_WITH_GRAPHICS)).outcome == SF_EXEC_FINISHED;
    assert_in_range(finished, 140, 200);
}

TEST(each_fault_breaks_its_rule_alone)
{
    for (const struct sf_rule *rule = sf_ir_rules; rule < sf_ir_rules + SF_IR_RULE_COUNT; rule++) {
        assert_int_equal(sf_ir_generator.can_break(rule, &options),
                         rule != &sf_ir_rules[SF_IR_RULE_TEXT_MESA_NIR] && rule < &sf_ir_rules[SF_IR_FIRST_NIR_RULE]);
        for (uint64_t seed = 0; seed < 8 && sf_ir_generator.can_break(rule, &options); seed++, sf_arena_reset(&work)) {
            struct sf_bytes text = generate(seed + 8 * (uint64_t)(rule - sf_ir_rules), 50, rule, 0);
            struct sf_report report = check(text);
            bool alone = report.error_count > 0;

            sf_vec_for (diagnostic, &report.diagnostics)
                alone &= diagnostic->rule == rule;
            if (!alone)
                fail_msg("%s should be the one rule broken in:\n%s", rule->id,
                         (const char *)sf_ir_annotate(&work, text, &report).data);
            assert_contains((const char *)text.data, rule->id);
        }
    }
}

/* Mutates each mutant again, so that later ones start from programs that the generator would not write. */
static unsigned count_valid_mutants(enum sf_mutation kind, unsigned *changed)
{
    unsigned valid = 0;

    for (uint64_t seed = 0; seed < 60; seed++, sf_arena_reset(&work)) {
        struct sf_mutate_request request = {&options, kind, generate(seed, 80, NULL, 0),
                                            generate(seed + 1, 80, NULL, 0)};
        struct sf_choices choices = sf_choices_from_seed(seed, 1);

        for (unsigned generation = 0; generation < 5; generation++) {
            struct sf_bytes mutant = sf_ir_mutator.mutate(&work, &choices, &request);

            *changed += mutant.size && !sf_bytes_equal(mutant, request.program);
            if (kind != SF_MUTATE_NEAR_MISS)
                run(mutant);
            valid += check(mutant).error_count == 0;
            request.program = mutant.size ? mutant : request.program;
        }
    }
    return valid;
}

TEST(mutants_are_valid_when_they_mean_to_be)
{
    unsigned changed = 0;

    assert_int_equal(count_valid_mutants(SF_MUTATE_KEEP_VALID, &changed), 300);
    assert_int_equal(count_valid_mutants(SF_MUTATE_CROSSOVER, &changed), 300);
    assert_in_range(count_valid_mutants(SF_MUTATE_NEAR_MISS, &changed), 0, 60);
    assert_in_range(changed, 800, 900);
}

TEST(every_fault_reduces_to_a_few_instructions)
{
    for (const struct sf_rule *rule = sf_ir_rules; rule < sf_ir_rules + SF_IR_RULE_COUNT;
         rule++, sf_arena_reset(&work)) {
        if (!sf_ir_generator.can_break(rule, &options))
            continue;

        struct sf_program program = {&sf_ir_format, generate((uint64_t)(rule - sf_ir_rules), 60, rule, 0)};
        struct sf_reduce_result result = sf_reduce(&work, program, &(struct sf_reduce_request){&options, rule});
        struct sf_report report = check(result.program.bytes);

        assert_true(sf_report_breaks(&report, rule));
        if (result.instructions > 6)
            fail_msg("%s reduced only to:\n%s", rule->id, (const char *)result.program.bytes.data);
    }
}

static enum sf_test_outcome has_text(void *wanted, struct sf_program candidate)
{
    return sf_bytes_find(candidate.bytes, wanted) ? SF_TEST_INTERESTING : SF_TEST_UNINTERESTING;
}

TEST(a_valid_program_reduces_and_stays_valid)
{
    static char *const wanted[] = {"= phi b", "store_var", "break", "call f"};
    unsigned reduced = 0;

    for (uint64_t seed = 0; seed < 16; seed++, sf_arena_reset(&work)) {
        struct sf_program program = {&sf_ir_format, generate(seed, 200, NULL, 0)};
        struct sf_reduce_request request = {&options, .context = wanted[seed % SF_COUNT(wanted)], has_text};

        if (has_text(request.context, program) != SF_TEST_INTERESTING)
            continue;

        struct sf_reduce_result result = sf_reduce(&work, program, &request);

        ir_valid_shader(&work, result.program.bytes);
        if (result.instructions > 4)
            fail_msg("reduced only to:\n%s", (const char *)result.program.bytes.data);
        reduced++;
    }
    assert_in_range(reduced, 6, 16);
}

#define PROPERTY(name) cmocka_unit_test_teardown(name, reset_work)

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROPERTY(programs_are_valid_round_trip_and_use_every_operation),
        PROPERTY(any_bytes_give_a_valid_program),
        PROPERTY(features_can_be_turned_off),
        PROPERTY(most_compute_programs_run_to_the_end),
        PROPERTY(each_fault_breaks_its_rule_alone),
        PROPERTY(mutants_are_valid_when_they_mean_to_be),
        PROPERTY(every_fault_reduces_to_a_few_instructions),
        PROPERTY(a_valid_program_reduces_and_stays_valid),
    };

    work.heap = test_arena()->heap;
    options = sf_options_default();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
