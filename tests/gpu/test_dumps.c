/* Real ACO dumps are valid, stay valid without their temporaries, and break the right rule when a fault is planted.
 * The faults here are spelled out, and owe nothing to the checker. The dumps are those of corpus/gpu/, or of the files
 * and folders that are given as arguments; each needs a header. */
#include "tests/support/test.h"

#include "core/gpu/text.h"
#include "fuzzers/system/files.h"

static sf_string_vec paths;

/* Values are named as in `o1` for operand 1 and `d0` for definition 0. The new text is read as an operand; without
 * one, the value is removed. */
/* clang-format off */
static const struct plant {
    const char *opcode, *value, *replacement, *rule;
} plants[] = {
    {"v_mul_f32",               "d0", "s80",         "valu.definition-type"},
    {"v_cmp_",                  "d0", "v[200:201]",  "valu.definition-type"},
    {"v_cndmask_b32",           "o2", "v[200:201]",  "valu.operand-type"},
    {"v_readfirstlane_b32",     "o0", "s80",         "valu.readlane"},
    {"v_readlane_b32",          "o1", "v200",        "valu.readlane"},
    {"v_writelane_b32",         "o0", "v200",        "valu.writelane"},
    {"v_permlane",              "o1", "v200",        "valu.permlane"},
    {"v_mac_f32",               "o2", "s80",         "valu.sgpr-position"},
    {"v_mac_f32",               "o2", "1.0",         "valu.constant-position"},
    {"v_add_f32",               "o1", "v1: undef",   "operand.undef"},
    {"v_interp_p1_f32",         "o1", "s80",         "operand.fixed-register"},
    {"v_dual_",                 "d1", "s80",         "valu.definition-type"},
    {"v_dual_",                 "o0", "v[200:201]",  "operand.size"},
    {"s_and_b",                 "o0", "v200",        "salu.operand-type"},
    {"s_add_",                  "d0", "v200",        "salu.definition-type"},
    {"p_create_vector",         "o0", "v[200:231]",  "create-vector.size"},
    {"p_extract_vector",        "o1", "64",          "extract-vector.index"},
    {"p_extract_vector",        "o0", "0",           "extract-vector.operands"},
    {"p_split_vector",          "d0", NULL,          "split-vector.size"},
    {"p_split_vector",          "o0", "0",           "split-vector.operand"},
    {"p_parallelcopy",          "o0", NULL,          "parallelcopy.count"},
    {"p_parallelcopy",          "o0", "s[60:90]",    "parallelcopy.size"},
    {"p_phi",                   "o0", NULL,          "phi.predecessors"},
    {"p_linear_phi",            "o0", "v1: v200",    "phi.operand-type"},
    {"p_linear_phi",            "o0", "s[60:90]",    "phi.size"},
    {"p_extract ",              "o1", "8",           "extract-insert.index"},
    {"p_extract ",              "o2", "24",          "extract-insert.bits"},
    {"p_insert",                "o1", "s80",         "extract-insert.operands"},
    {"p_dual_src_export_gfx11", "d5", "s80",         "dual-source.definitions"},
    {"p_dual_src_export_gfx11", "o0", "s80",         "dual-source.operands"},
    {"p_start_linear_vgpr",     "d0", "v200",        "linear-vgpr.start"},
    {"p_spill",                 "o0", "v1: v200",    "linear-vgpr.operand"},
    {"p_reduce",                "o0", "s80",         "reduction.operand-type"},
    {"s_load_",                 "o0", "v[200:201]",  "smem.base"},
    {"s_load_",                 "o1", "v200",        "smem.offset"},
    {"s_load_",                 "o0", "s[81:82]",    "register.alignment"},
    {"s_load_",                 "d0", "v200",        "smem.data"},
    {"buffer_load_",            "o0", "v[200:203]",  "buffer.resource"},
    {"buffer_store_",           "o1", "s80",         "buffer.address"},
    {"buffer_store_",           "o3", "s80",         "buffer.data"},
    {"image_",                  "o0", "s[80:81]",    "mimg.resource"},
    {"image_sample",            "o1", "v[200:203]",  "mimg.sampler"},
    {"image_sample",            "o3", "s80",         "mimg.address"},
    {"image_sample",            "d0", "s80",         "mimg.data"},
    {"ds_write",                "o1", "s80",         "ds.operand-type"},
    {"ds_read",                 "d0", "s80",         "ds.definition-type"},
    {"exp",                     "o0", "s80",         "exp.operand-type"},
    {"global_",                 "o0", "s[80:81]",    "flat.address"},
    {"scratch_",                "o1", "v200",        "flat.scalar-address"},
    {"scratch_store",           "o2", "s80",         "flat.data"},
};
/* clang-format on */

static struct sf_gpu_file read_dump(struct sf_arena *arena, const char *path)
{
    struct sf_options options = sf_options_default();
    struct sf_bytes text;

    assert_null(sf_read_file(arena, path, &text));
    return sf_gpu_read(arena, text, &options);
}

static struct sf_report check_written(struct sf_arena *arena, const struct sf_gpu_program *program)
{
    struct sf_options options = sf_options_default();
    struct sf_report report = {.arena = arena};

    sf_gpu_format.check(sf_gpu_write(arena, program, 1), &options, &report);
    return report;
}

TEST(dumps_are_valid_with_and_without_temporaries)
{
    sf_vec_for (path, &paths) {
        struct sf_arena arena = {.heap = test_arena()->heap};
        struct sf_gpu_file file = read_dump(&arena, *path);

        assert_int_not_equal(file.programs.count, 0);
        sf_vec_for (program, &file.programs) {
            struct sf_report report = check_written(&arena, program);

            if (sf_report_verdict(&report) == SF_VALID && program->allocated) {
                sf_gpu_drop_temporaries(program);
                report = check_written(&arena, program);
            }
            if (sf_report_verdict(&report) != SF_VALID)
                fail_msg("%s: %s", *path, test_describe(&report));
        }
        sf_arena_reset(&arena);
    }
}

/* The opcode is a prefix, unless it ends in a space. */
static struct sf_gpu_instr *last_site(struct sf_arena *arena, const struct sf_gpu_program *program,
                                      const struct plant *plant)
{
    struct sf_gpu_instr *found = NULL;

    sf_vec_for (block, &program->blocks)
        sf_vec_for (instr, &block->instrs)
            if (instr->opcode->name[0] == plant->opcode[0] &&
                sf_starts_with(sf_printf(arena, "%s ", instr->opcode->name), plant->opcode) &&
                (plant->value[0] == 'd' ? instr->definitions.count - !plant->replacement : instr->operands.count) >
                    (uint32_t)(plant->value[1] - '0'))
                found = instr;
    return found;
}

static bool try_plant(const char *path, const struct sf_gpu_program *program, const struct plant *plant)
{
    struct sf_arena arena = {.heap = test_arena()->heap};
    struct sf_gpu_instr *site = last_site(&arena, program, plant);

    if (site) {
        struct sf_gpu_instr original = *site;
        sf_gpu_value_vec *values = plant->value[0] == 'd' ? &site->definitions : &site->operands;
        const char *donor = sf_printf(&arena, plant->value[0] == 'd' ? "%s = p_unit_test" : "p_unit_test %s",
                                      plant->replacement ? plant->replacement : "v0");
        struct sf_gpu_instr parsed = sf_gpu_read_instr(&arena, sf_bytes_of(donor), program->gfx);

        *site = sf_gpu_instr_copy(&arena, site);
        if (plant->replacement)
            values->data[plant->value[1] - '0'] =
                parsed.operands.count ? parsed.operands.data[0] : parsed.definitions.data[0];
        else
            sf_gpu_remove_value(values, plant->value[1] - '0');

        struct sf_report report = check_written(&arena, program);

        if (!sf_report_breaks(&report, sf_format_rule(&sf_gpu_format, sf_printf(&arena, "gpu.%s", plant->rule))))
            fail_msg("%s:%u: expected %s, but got: %s", path, site->line, plant->rule, test_describe(&report));
        *site = original;
    }
    sf_arena_reset(&arena);
    return site;
}

TEST(planted_faults_break_their_rule)
{
    unsigned counts[SF_COUNT(plants)] = {0}, total = 0;

    sf_vec_for (path, &paths) {
        struct sf_arena arena = {.heap = test_arena()->heap};
        struct sf_gpu_file file = read_dump(&arena, *path);

        sf_vec_for (program, &file.programs)
            for (size_t i = 0; i < SF_COUNT(plants); i++)
                counts[i] += try_plant(*path, program, &plants[i]);
        sf_arena_reset(&arena);
    }
    for (size_t i = 0; i < SF_COUNT(plants); i++) {
        if (!counts[i])
            fail_msg("no dump has a %s to plant a fault in", plants[i].opcode);
        total += counts[i];
    }
    print_message("%u faults of %zu kinds in %u files\n", total, SF_COUNT(plants), paths.count);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dumps_are_valid_with_and_without_temporaries),
        cmocka_unit_test(planted_faults_break_their_rule),
    };

    for (int i = 1; i < SF_MAX(argument_count, 2); i++)
        if (sf_list_files(test_arena(), i < argument_count ? arguments[i] : "corpus/gpu", &paths))
            return 2;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
