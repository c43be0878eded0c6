/* The GPU generator, mutator and reducer passes, and llvm-mc as their judge. */
#include "tests/support/test.h"

#include "fuzzers/generate/gpu/instr.h"
#include "fuzzers/judge/judge.h"
#include "fuzzers/registry.h"
#include "fuzzers/subjects/llvm_mc.h"
#include "reducers/reduce.h"

static struct sf_program generate(struct sf_arena *arena, uint64_t seed, struct sf_generate_request request)
{
    struct sf_choices choices = sf_choices_from_seed(7, seed);
    struct sf_options options = sf_options_default();

    request.options = request.options ? request.options : &options;
    return (struct sf_program){&sf_gpu_format, sf_gpu_generator.generate(arena, &choices, &request)};
}

static struct sf_gpu_file read_program(struct sf_program program)
{
    struct sf_options options = sf_options_default();

    return sf_gpu_read(test_arena(), program.bytes, &options);
}

TEST(generated_programs_are_valid_in_every_form_and_round_trip)
{
    uint32_t formats = 0, forms = 0;

    for (uint64_t seed = 0; seed < 150; seed++) {
        struct sf_program text = generate(test_arena(), seed, (struct sf_generate_request){0});
        struct sf_gpu_program *program = read_program(text).programs.data;

        test_expect(text, "", NULL);
        assert_string_equal(sf_gpu_write(test_arena(), program, 1).data, text.bytes.data);
        forms |= !program->allocated ? 1 : program->temps.count ? 2 : 4;
        sf_vec_for (block, &program->blocks)
            sf_vec_for (instr, &block->instrs)
                formats |= 1u << instr->opcode->format;
        if (program->allocated) {
            sf_gpu_drop_temporaries(program);
            test_expect((struct sf_program){&sf_gpu_format, sf_gpu_write(test_arena(), program, 1)}, "", NULL);
        }
    }
    assert_int_equal(forms, 7);
    assert_int_equal(formats, (1u << SF_GPU_FORMAT_COUNT) - 1);
}

TEST(a_feature_that_is_off_does_not_appear)
{
    struct sf_generate_request request = {.without = sf_feature_bit(&sf_gpu_generator, "images") |
                                                     sf_feature_bit(&sf_gpu_generator, "sdwa") |
                                                     sf_feature_bit(&sf_gpu_generator, "control-flow") |
                                                     sf_feature_bit(&sf_gpu_generator, "unallocated")};

    for (uint64_t seed = 0; seed < 30; seed++) {
        struct sf_bytes text = generate(test_arena(), seed, request).bytes;

        assert_false(sf_bytes_find(text, "image_") || sf_bytes_find(text, "_sel:") || sf_bytes_find(text, "BB1"));
        assert_non_null(sf_bytes_find(text, "After RA:"));
    }
}

TEST(every_rule_is_broken_alone_on_every_level_that_can)
{
    for (size_t i = 0; i < SF_GPU_RULE_COUNT; i++) {
        struct sf_options options = sf_options_default();

        assert_true(sf_gpu_generator.can_break(&sf_gpu_rules[i], &options));
        for (size_t target = 0; target < 2 * SF_GPU_LEVEL_COUNT; target++) {
            options.gfx = sf_gpu_levels[target / 2];
            options.wave = target % 2 ? 32 : 0;
            if (!sf_gpu_generator.can_break(&sf_gpu_rules[i], &options))
                continue;

            struct sf_arena arena = {.heap = test_arena()->heap};
            struct sf_program program =
                generate(&arena, i, (struct sf_generate_request){&options, 8, .fault = &sf_gpu_rules[i]});
            struct sf_report report = test_check(program, "");

            test_expect(program, "", sf_gpu_rules[i].id);
            sf_vec_for (diagnostic, &report.diagnostics)
                assert_ptr_equal(diagnostic->rule, &sf_gpu_rules[i]);
            sf_arena_reset(&arena);
        }
    }
}

TEST(mutants_keep_or_lose_validity_as_asked)
{
    enum { COUNT = 100 };
    struct sf_options options = sf_options_default();
    unsigned valid[SF_MUTATE_CROSSOVER + 1] = {0}, made[SF_MUTATE_CROSSOVER + 1] = {0};

    for (uint64_t seed = 0; seed < COUNT; seed++) {
        struct sf_choices choices = sf_choices_from_seed(seed, 0);
        struct sf_mutate_request request = {&options};

        request.program = generate(test_arena(), seed, (struct sf_generate_request){.size = 40}).bytes;
        request.donor = generate(test_arena(), seed + 1, (struct sf_generate_request){.size = 40}).bytes;
        for (request.kind = 0; request.kind <= SF_MUTATE_CROSSOVER; request.kind++) {
            struct sf_program mutant = {&sf_gpu_format, sf_gpu_mutator.mutate(test_arena(), &choices, &request)};

            if (mutant.bytes.size && !sf_bytes_equal(mutant.bytes, request.program)) {
                made[request.kind]++;
                valid[request.kind] += sf_program_verdict(test_arena()->heap, mutant, &options) == SF_VALID;
            }
        }
    }
    for (int kind = 0; kind <= SF_MUTATE_CROSSOVER; kind++)
        assert_in_range(made[kind], COUNT * 3 / 4, COUNT);
    assert_int_equal(valid[SF_MUTATE_KEEP_VALID], made[SF_MUTATE_KEEP_VALID]);
    assert_int_equal(valid[SF_MUTATE_CROSSOVER], made[SF_MUTATE_CROSSOVER]);
    assert_in_range(valid[SF_MUTATE_NEAR_MISS], 0, made[SF_MUTATE_NEAR_MISS] / 2);
}

TEST(every_fault_reduces_to_a_few_instructions)
{
    struct sf_options options = sf_options_default();

    for (size_t i = 0; i < SF_GPU_RULE_COUNT; i++) {
        struct sf_program program =
            generate(test_arena(), i, (struct sf_generate_request){.size = 40, .fault = &sf_gpu_rules[i]});
        struct sf_reduce_result result =
            sf_reduce(test_arena(), program, &(struct sf_reduce_request){&options, &sf_gpu_rules[i]});

        test_expect(result.program, "", sf_gpu_rules[i].id);
        assert_in_range(result.instructions, 0, 4);
    }
}

static enum sf_test_outcome has_phi(void *context, struct sf_program candidate)
{
    (void)context;
    return sf_bytes_find(candidate.bytes, "p_phi %") ? SF_TEST_INTERESTING : SF_TEST_UNINTERESTING;
}

TEST(a_valid_program_stays_valid_as_its_blocks_go)
{
    struct sf_options options = sf_options_default();
    unsigned reduced = 0;

    for (uint64_t seed = 0; seed < 12; seed++) {
        struct sf_program program = generate(test_arena(), seed, (struct sf_generate_request){.size = 120});

        if (has_phi(NULL, program) != SF_TEST_INTERESTING)
            continue;

        struct sf_reduce_result result =
            sf_reduce(test_arena(), program, &(struct sf_reduce_request){&options, .test = has_phi});

        test_expect(result.program, "", NULL);
        assert_in_range(result.instructions, 1, 2);
        assert_in_range(read_program(result.program).programs.data[0].blocks.count, 1, 2);
        reduced++;
    }
    assert_int_not_equal(reduced, 0);
}

static bool has_run_too_long(void *context, const struct sf_reduce_progress *progress)
{
    (void)progress;
    return ++*(unsigned *)context > 2000;
}

TEST(reducing_ends_when_an_unknown_opcode_defines_a_temporary)
{
    struct sf_options options = sf_options_default();
    struct sf_program program = {&sf_gpu_format,
                                 sf_bytes_of(".aco gfx=9\nAfter RA:\nBB0\n\tv1: %1:v[0] = v_guess 0\n")};
    unsigned steps = 0;
    struct sf_reduce_request request = {&options, &sf_gpu_rules[SF_GPU_RULE_OPCODE_KNOWN], &steps,
                                        .should_stop = has_run_too_long};

    assert_int_equal(sf_reduce(test_arena(), program, &request).status, SF_REDUCE_FINISHED);
}

static struct sf_subject open_llvm_mc(void)
{
    struct sf_subject subject;

    assert_null(sf_subject_open(&subject, test_arena(), "--against", "llvm-mc", 60));
    return subject;
}

/* Each opcode of the table is tried once as it should be, and once after an edit. */
static void compare_level(const struct sf_subject *subject, enum sf_gfx gfx, unsigned wave)
{
    struct sf_arena arena = {.heap = test_arena()->heap};
    struct sf_choices choices = sf_choices_from_seed(gfx, 0);
    struct sf_gpu_program program = {gfx, wave, .allocated = true};
    struct sf_gpu_maker maker = sf_gpu_maker_for(&arena, &choices, &program);
    sf_llvm_mc_cases cases = {0};
    uint32_t differing = 0, illegal = 0;

    for (int format = 0; format < SF_GPU_FORMAT_COUNT; format++) {
        sf_vec_for (opcode, &maker.opcodes[format]) {
            struct sf_gpu_instr *pair = SF_NEW_ARRAY(&arena, struct sf_gpu_instr, 2);

            pair[0] = sf_gpu_make_instr(&maker, *opcode);
            if (!sf_gpu_try_instr(&maker, &pair[0]))
                fail_msg("found no valid %s for GFX%s", (*opcode)->name, sf_gfx_name(gfx));
            pair[1] = sf_gpu_instr_copy(&arena, &pair[0]);
            sf_gpu_edit_instr(&maker, &pair[1]);
            sf_llvm_mc_add_case(&arena, &program, &pair[0], &cases);
            sf_llvm_mc_add_case(&arena, &program, &pair[1], &cases);
        }
    }
    assert_int_equal(sf_llvm_mc_run(subject, &arena, &program, &cases).status, SF_ATTEMPT_DONE);
    sf_vec_for (judged, &cases) {
        differing += !sf_llvm_mc_agrees(judged);
        illegal += judged->complaint != NULL;
        if (!sf_llvm_mc_agrees(judged))
            print_message("GFX%s differs on: %s\n", sf_gfx_name(gfx), judged->assembly);
    }
    assert_in_range(illegal, cases.count / 8, cases.count / 2);
    assert_in_range(differing, 0, cases.count / 1000);
    sf_arena_reset(&arena);
}

TEST(llvm_mc_agrees_on_every_opcode)
{
    struct sf_subject subject = open_llvm_mc();

    for (size_t i = 0; i < SF_GPU_LEVEL_COUNT; i++)
        for (unsigned wave = sf_gpu_levels[i] >= SF_GFX10_3 ? 32 : 64; wave <= 64; wave *= 2)
            compare_level(&subject, sf_gpu_levels[i], wave);
    sf_subject_close(&subject);
}

static struct sf_outcome judge(struct sf_subject *subject, const char *text)
{
    return sf_judge(subject, test_arena(),
                    &(struct sf_trial){{&sf_gpu_format, sf_bytes_of(text)}, sf_options_default()});
}

TEST(the_subject_reports_a_disagreement)
{
    struct sf_subject subject = open_llvm_mc();
    struct sf_outcome same = judge(&subject, ".aco gfx=9\nv0 = v_fma_f32 s0, s1, v1\nv0 = v_fma_f32 s0, s0, v1");

    /* No rule looks at a buffer's data format. */
    struct sf_outcome other =
        judge(&subject, ".aco gfx=9\nv0 = tbuffer_load_format_x s[0:3], v1, 0 dfmt:7 nfmt:uint offen");

    assert_true(same.compared);
    assert_int_equal(same.failure, SF_FAILURE_NONE);
    assert_int_equal(other.failure, SF_FAILURE_DISAGREEMENT);
    assert_contains(other.summary, "line 2 breaks no rule");
    assert_contains(other.commands, "-mcpu=gfx900");
    assert_true(judge(&subject, ".aco gfx=12 wave=32\ns2: exec = v_cmpx_lt_f32 0, v0").unsupported);
    assert_int_equal(judge(&subject, ".aco gfx=12\ns0 = v_s_rcp_f32 v1").failure, SF_FAILURE_NONE);
    assert_true(judge(&subject, ".aco gfx=9\np_barrier").unsupported);
    sf_subject_close(&subject);
    assert_contains(sf_subject_open(&subject, test_arena(), "--against", "llvm-mc:true", 10), "not an llvm-mc");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_programs_are_valid_in_every_form_and_round_trip),
        cmocka_unit_test(a_feature_that_is_off_does_not_appear),
        cmocka_unit_test(every_rule_is_broken_alone_on_every_level_that_can),
        cmocka_unit_test(mutants_keep_or_lose_validity_as_asked),
        cmocka_unit_test(every_fault_reduces_to_a_few_instructions),
        cmocka_unit_test(a_valid_program_stays_valid_as_its_blocks_go),
        cmocka_unit_test(reducing_ends_when_an_unknown_opcode_defines_a_temporary),
        cmocka_unit_test(llvm_mc_agrees_on_every_opcode),
        cmocka_unit_test(the_subject_reports_a_disagreement),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
