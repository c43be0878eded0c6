#include "tests/support/test.h"

#include "core/spirv/declare.h"
#include "fuzzers/execute/reference.h"
#include "fuzzers/registry.h"
#include "tests/support/shell.h"

static struct sf_program generate_from(struct sf_choices choices, const char *option_words,
                                       struct sf_generate_request request)
{
    struct sf_options options = test_options(option_words);

    request.options = &options;
    return (struct sf_program){&sf_spirv_format, sf_spirv_generator.generate(test_arena(), &choices, &request)};
}

static struct sf_program generate(uint64_t index, const char *option_words, struct sf_generate_request request)
{
    return generate_from(sf_choices_from_seed(1, index), option_words, request);
}

static const struct sf_generate_request usual = {0};

TEST(programs_are_valid_in_every_environment)
{
    static const char *const environments[] = {"spv1.0",    "spv1.6",    "vulkan1.0", "vulkan1.1",        "vulkan1.2",
                                               "vulkan1.4", "opengl4.5", "opencl1.2", "opencl2.2embedded"};

    for (size_t i = 0; i < SF_COUNT(environments); i++) {
        const char *words = sf_printf(test_arena(), "--target-env %s", environments[i]);

        for (uint64_t index = 0; index < 40; index++)
            test_expect(generate(100 * i + index, words, usual), words, NULL);
    }
}

TEST(default_programs_are_valid_for_vulkan_and_varied)
{
    struct sf_map opcodes = {0}, versions = {0};

    for (uint64_t index = 0; index < 400; index++) {
        struct sf_program program = generate(index, "", usual);
        struct sf_spv_reader reader = sf_spv_reader_start(program.bytes);

        test_expect(program, "--target-env vulkan1.3", NULL);
        sf_map_add(test_arena(), &versions, sf_spv_words_of(program.bytes)[SF_SPV_HEADER_VERSION]);
        for (struct sf_spv_words inst; sf_spv_read(&reader, &inst);)
            sf_map_add(test_arena(), &opcodes, inst.opcode);
    }
    assert_int_equal(versions.count, 7);
    assert_in_range(opcodes.count, 150, 1000);
}

TEST(spirv_val_accepts_them)
{
    /* Debian's spirv-val is older than this extension. */
    const struct sf_generate_request request = {.without =
                                                    sf_feature_bit(&sf_spirv_generator, "maximal-reconvergence")};

    for (uint64_t index = 0; index < 30; index++)
        shell_write(sf_printf(test_arena(), "%ju.spv", (uintmax_t)index), generate(index, "", request).bytes);
    shell_expect(0, "for file in *.spv; do spirv-val --target-env vulkan1.3 $file || exit 1; done");
}

TEST(only_before_legalization_do_programs_need_it)
{
    enum { PROGRAMS = 200 };
    static const char raw[] = "--target-env vulkan1.3 --before-hlsl-legalization";
    struct sf_options strict = test_options("--target-env vulkan1.3");
    unsigned need_it = 0;

    for (uint64_t index = 0; index < PROGRAMS; index++) {
        struct sf_program program = generate(index, raw, usual);

        test_expect(program, raw, NULL);
        test_expect(generate(index, "--before-hlsl-legalization", usual), "--before-hlsl-legalization", NULL);
        need_it += sf_program_verdict(test_arena()->heap, program, &strict) == SF_INVALID;
    }
    assert_in_range(need_it, PROGRAMS / 2, PROGRAMS);
}

/* A callee that a compiler moves into a branch, or out of one, then gives other results. */
TEST(callees_hold_barriers_derivatives_and_subgroup_operations)
{
    static const uint32_t opcodes[] = {SPV_OP_CONTROL_BARRIER, SPV_OP_GROUP_NON_UNIFORM_I_ADD, SPV_OP_D_PDX};
    const struct sf_generate_request request = {.without =
                                                    sf_feature_bit(&sf_spirv_generator, "maximal-reconvergence")};
    struct sf_map in_callees = {0};
    struct sf_arena scratch = {.heap = test_arena()->heap};

    for (uint64_t index = 0; index < 3000; index++) {
        const struct sf_spv_module *module = sf_spv_module_read(&scratch, generate(index, "", request).bytes);
        uint32_t entry = module->sections[SF_SPV_ENTRY_POINTS].first->operands[1], function = 0;

        sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS) {
            function = inst->opcode == SPV_OP_FUNCTION ? inst->id : function;
            if (function != entry)
                sf_map_add(test_arena(), &in_callees,
                           inst->entry->instruction_class == SPV_CLASS_DERIVATIVE ? SPV_OP_D_PDX : inst->opcode);
        }
        sf_arena_reset(&scratch);
    }
    for (size_t i = 0; i < SF_COUNT(opcodes); i++)
        assert_true(sf_map_get(&in_callees, opcodes[i]));
}

TEST(any_bytes_drive_it)
{
    enum { SIZE = 1 << 14 };
    uint8_t *bytes = sf_alloc(test_arena(), SIZE, 1);

    for (unsigned fill = 0; fill < 256; fill += 5) {
        memset(bytes, (int)fill, SIZE);
        test_expect(generate_from(sf_choices_from_bytes((struct sf_bytes){bytes, SIZE}), "", usual),
                    "--target-env vulkan1.3", NULL);
    }
}

TEST(size_is_roughly_met)
{
    static const uint32_t sizes[] = {1, 300, 5000};

    for (size_t i = 0; i < SF_COUNT(sizes); i++) {
        uint32_t total = 0;

        for (uint64_t index = 0; index < 8; index++) {
            struct sf_program program = generate(index, "", (struct sf_generate_request){.size = sizes[i]});

            test_expect(program, "--target-env vulkan1.3", NULL);
            total += sf_spv_count_instructions(test_arena(), program.bytes);
        }
        assert_in_range(total / 8, sizes[i] * 3 / 4, sizes[i] * 5 / 4 + 100);
    }
}

static unsigned programs_with(uint32_t opcode, uint32_t first_operand, sf_feature_set without)
{
    unsigned count = 0;

    for (uint64_t index = 0; without ? index < 400 : index < 4000 && !count; index++) {
        struct sf_spv_reader reader =
            sf_spv_reader_start(generate(index, "", (struct sf_generate_request){.without = without}).bytes);
        bool found = false;

        for (struct sf_spv_words inst; sf_spv_read(&reader, &inst);)
            found |= inst.opcode == opcode && (!first_operand || inst.operands[0] == first_operand);
        count += found;
    }
    return count;
}

TEST(features_can_be_turned_off)
{
    static const struct {
        const char *feature;
        uint32_t opcode, first_operand;
    } signs[] = {
        {"int8", SPV_OP_CAPABILITY, SPV_CAPABILITY_INT8},
        {"int16", SPV_OP_CAPABILITY, SPV_CAPABILITY_INT16},
        {"int64", SPV_OP_CAPABILITY, SPV_CAPABILITY_INT64},
        {"float16", SPV_OP_CAPABILITY, SPV_CAPABILITY_FLOAT16},
        {"float64", SPV_OP_CAPABILITY, SPV_CAPABILITY_FLOAT64},
        {"floats", SPV_OP_TYPE_FLOAT},
        {"vectors", SPV_OP_TYPE_VECTOR},
        {"matrices", SPV_OP_TYPE_MATRIX},
        {"loops", SPV_OP_LOOP_MERGE},
        {"switches", SPV_OP_SWITCH},
        {"phis", SPV_OP_PHI},
        {"calls", SPV_OP_FUNCTION_CALL},
        {"undef", SPV_OP_UNDEF},
        {"spec-constants", SPV_OP_SPEC_CONSTANT},
        {"fragment-entry", SPV_OP_ENTRY_POINT, SPV_EXECUTION_MODEL_FRAGMENT},
        {"tessellation-entry", SPV_OP_CAPABILITY, SPV_CAPABILITY_TESSELLATION},
        {"geometry-entry", SPV_OP_EMIT_VERTEX},
        {"task-entry", SPV_OP_EMIT_MESH_TASKS_EXT},
        {"mesh-entry", SPV_OP_SET_MESH_OUTPUTS_EXT},
        {"demote", SPV_OP_DEMOTE_TO_HELPER_INVOCATION},
        {"textures", SPV_OP_TYPE_SAMPLED_IMAGE},
        {"storage-images", SPV_OP_IMAGE_WRITE},
        {"subgroups", SPV_OP_GROUP_NON_UNIFORM_I_ADD},
        {"invocations", SPV_OP_GROUP_NON_UNIFORM_I_ADD},
        {"non-uniform", SPV_OP_CAPABILITY, SPV_CAPABILITY_SHADER_NON_UNIFORM},
        {"device-addresses", SPV_OP_TYPE_FORWARD_POINTER},
        {"narrow-uniforms", SPV_OP_CAPABILITY, SPV_CAPABILITY_STORAGE_PUSH_CONSTANT16},
        {"variable-pointers", SPV_OP_PTR_ACCESS_CHAIN},
        {"decoration-groups", SPV_OP_GROUP_MEMBER_DECORATE},
    };

    for (size_t i = 0; i < SF_COUNT(signs); i++) {
        sf_feature_set bit = sf_feature_bit(&sf_spirv_generator, signs[i].feature);

        if (programs_with(signs[i].opcode, signs[i].first_operand, 0) == 0 ||
            programs_with(signs[i].opcode, signs[i].first_operand, bit) != 0)
            fail_msg("the feature %s does not decide what programs contain", signs[i].feature);
    }
    test_expect(generate(0, "", (struct sf_generate_request){.without = ~(sf_feature_set)0}), "--target-env vulkan1.3",
                NULL);
}

TEST(compute_programs_end_and_their_results_are_promised)
{
    enum { PROGRAMS = 150 };
    static const char *const beyond_buffers[] = {
        "fragment-entry", "vertex-entry", "tessellation-entry", "geometry-entry",   "task-entry",
        "mesh-entry",     "textures",     "storage-images",     "device-addresses", "subgroups"};
    struct sf_generate_request request = {0};
    unsigned finished = 0, percent_promised = 0;

    for (size_t i = 0; i < SF_COUNT(beyond_buffers); i++)
        request.without |= sf_feature_bit(&sf_spirv_generator, beyond_buffers[i]);
    for (uint64_t index = 0; index < PROGRAMS; index++) {
        const struct sf_reference *reference =
            sf_reference_prepare(test_arena(), generate(index, "", request).bytes, NULL);
        struct sf_launch before = sf_reference_inputs(test_arena(), reference, SF_INPUTS_MIXED);
        struct sf_launch after = sf_launch_copy(test_arena(), &before);
        struct sf_execution run = sf_reference_run(test_arena(), reference, &after, NULL);
        const struct sf_buffer *old = sf_launch_find(&before, SF_BUFFER_STORAGE, 0, 0, 0);
        const struct sf_buffer *output = sf_launch_find(&after, SF_BUFFER_STORAGE, 0, 0, 0);
        unsigned written = 0, promised = 0;

        assert_null(reference->refusal);
        assert_int_not_equal(run.outcome, SF_EXEC_OUT_OF_FUEL);
        assert_in_range(run.loop_iterations, 0, 5000);
        finished += run.outcome == SF_EXEC_FINISHED;
        for (uint32_t i = 0; output && i < output->size / 4; i++) {
            bool is_promised = sf_buffer_promised_bits(output, i) == UINT32_MAX;
            bool is_written = !is_promised || sf_buffer_word(old, i) != sf_buffer_word(output, i);

            written += is_written;
            promised += is_written && is_promised;
        }
        /* By program, since one wide workgroup writes as many words as a hundred narrow ones. */
        percent_promised += written ? 100 * promised / written : 0;
    }
    assert_in_range(finished, PROGRAMS * 9 / 10, PROGRAMS);
    assert_in_range(percent_promised / PROGRAMS, 80, 100);
}

/* Returns how many rules are served. */
static unsigned expect_faults(const char *words)
{
    enum { EACH = 3 };
    struct sf_options options = test_options(words);
    unsigned served = 0, alone = 0;

    for (const struct sf_rule *rule = sf_spirv_format.rules; rule < sf_spirv_format.rules + sf_spirv_format.rule_count;
         rule++) {
        if (!sf_spirv_generator.can_break(rule, &options)) {
            assert_false(sf_starts_with(rule->id, "spirv.logical."));
            continue;
        }
        served++;
        for (unsigned i = 0; i < EACH; i++) {
            struct sf_program program =
                generate(served * EACH + i, words, (struct sf_generate_request){.fault = rule, .size = 100});
            struct sf_report report = test_check(program, words);
            bool is_alone = true;

            if (!sf_report_breaks(&report, rule))
                fail_msg("%s is not reported:\n%s", rule->id, test_describe(&report));
            sf_vec_for (diagnostic, &report.diagnostics)
                is_alone &= diagnostic->rule == rule;
            alone += is_alone;
        }
    }
    assert_in_range(alone, served * EACH * 97 / 100, served * EACH);
    return served;
}

TEST(a_fault_breaks_its_rule_and_seldom_another)
{
    assert_in_range(expect_faults(""), 150, 1000);
    assert_in_range(expect_faults("--target-env vulkan1.0"), 150, 1000);
    assert_in_range(expect_faults("--target-env vulkan1.3 --max-struct-depth 9 --relax-logical-pointer"), 150, 1000);
}

/* A mistyped name in a snippet aborts, so every way to break a rule, and every alternative in it, must be planted. */
TEST(every_snippet_can_be_planted)
{
    struct sf_arena scratch = {.heap = test_arena()->heap};

    for (int in_vulkan = 0; in_vulkan < 2; in_vulkan++) {
        struct sf_options options = test_options(in_vulkan ? "--target-env vulkan1.3" : "");

        for (size_t i = 0; i < 40 * sf_spirv_format.rule_count; i++) {
            struct sf_choices choices = sf_choices_from_seed(2, i);
            struct sf_generate_request request = {&options, 1, .fault = &sf_spirv_format.rules[i / 40]};

            if (sf_spirv_generator.can_break(request.fault, &options))
                assert_int_not_equal(sf_spirv_generator.generate(&scratch, &choices, &request).size, 0);
            sf_arena_reset(&scratch);
        }
    }
}

/* This program is built by clang, and the release by the default compiler, which is gcc on most systems. */
TEST(compilers_agree_on_the_bytes)
{
    enum { PROGRAMS = 400 };
    struct sf_options options = test_options("");

    shell_expect(0, "$ROOT/build/bin/shadefray generate spirv --seed 1 --count %d -o valid", PROGRAMS);
    shell_expect(0, "$ROOT/build/bin/shadefray generate spirv --seed 1 --count %d --break any -o broken", PROGRAMS);
    for (unsigned index = 0; index < PROGRAMS; index++) {
        struct sf_choices choices = sf_choices_from_seed(1, index);
        struct sf_generate_request request = {.fault = sf_choose_fault(&sf_spirv_generator, &choices, &options)};
        const char *valid = sf_printf(test_arena(), "valid/1-%06u.spv", index);
        const char *broken = sf_printf(test_arena(), "broken/1-%06u.%s.spv", index, request.fault->id);

        if (!sf_bytes_equal(shell_read(valid), generate(index, "", usual).bytes))
            fail_msg("%s differs", valid);
        if (!sf_bytes_equal(shell_read(broken), generate_from(choices, "", request).bytes))
            fail_msg("%s differs", broken);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_are_valid_in_every_environment),
        cmocka_unit_test(default_programs_are_valid_for_vulkan_and_varied),
        cmocka_unit_test(spirv_val_accepts_them),
        cmocka_unit_test(only_before_legalization_do_programs_need_it),
        cmocka_unit_test(callees_hold_barriers_derivatives_and_subgroup_operations),
        cmocka_unit_test(any_bytes_drive_it),
        cmocka_unit_test(size_is_roughly_met),
        cmocka_unit_test(features_can_be_turned_off),
        cmocka_unit_test(compute_programs_end_and_their_results_are_promised),
        cmocka_unit_test(a_fault_breaks_its_rule_and_seldom_another),
        cmocka_unit_test(every_snippet_can_be_planted),
        cmocka_unit_test(compilers_agree_on_the_bytes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
