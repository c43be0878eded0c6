/* Mesa's drivers with no GPU: through the drm-shims where they are installed, and otherwise on RADV's null device. */
#include "tests/support/test.h"

#include "core/base/text.h"
#include "fuzzers/campaign/corpus.h"
#include "fuzzers/execute/device_last_words.h"
#include "fuzzers/subjects/aco_log.h"
#include "fuzzers/triage/case.h"
#include "fuzzers/triage/finding.h"
#include "tests/support/shell.h"

#define SEEDS "$ROOT/corpus/spirv/"
#define SORT SEEDS "sort.comp.spv"
#define RADV_ICD "$(ls /usr/share/vulkan/icd.d/radeon_icd*.json | tail -n 1)"

static bool has_shims(void)
{
    return !*shell("LD_PRELOAD=libamdgpu_noop_drm_shim.so /bin/true").text;
}

static void write_shader(const char *name, const char *source)
{
    shell_write(name, sf_bytes_of(sf_printf(test_arena(), "#version 460\n%s\n", source)));
    shell_expect(0, "glslangValidator --quiet --target-env vulkan1.2 %s -o %s.spv", name, name);
}

static struct sf_device radv(enum sf_gfx gfx, unsigned wave)
{
    const struct sf_driver *driver = sf_driver_named("radv");

    return (struct sf_device){
        .driver = driver, .chip = sf_chip_named(driver, sf_gfx_name(gfx)), .wave = wave, .timeout = 60};
}

static const char *const rare_instructions[] = {
    "p_spill", "p_reload",     "p_reduce",     "p_insert", "v_writelane_b32", "v_pk_fma_f16",
    "opsel",   "scratch_load", "tbuffer_load", "ds_cmpst", "global_atomic",   "p_dual_src_export_gfx11"};

/* Returns a bit for each rare instruction that the dumps hold. */
static uint32_t check_dumps(const sf_corpus *corpus, enum sf_gfx gfx, unsigned wave)
{
    struct sf_device device = radv(gfx, wave);
    const struct sf_options options = sf_options_default();
    uint32_t seen = 0;

    sf_vec_for (shader, corpus) {
        struct sf_arena scratch = {.heap = test_arena()->heap};
        struct sf_pipeline_report compiled;
        struct sf_attempt result =
            sf_device_compile(&scratch, &device, (struct sf_pipeline){shader->program.bytes}, &compiled);
        struct sf_bytes dump = sf_aco_log_read(&scratch, &device, compiled.waves, result.log).programs;
        struct sf_report report = {.arena = &scratch};

        if (gfx < SF_GFX9 && result.status == SF_ATTEMPT_WITHHELD && strstr(result.message, "Float16"))
            continue;
        sf_gpu_format.check(dump, &options, &report);
        if (result.status != SF_ATTEMPT_DONE || !sf_bytes_find(dump, "After RA:") ||
            sf_report_verdict(&report) != SF_VALID)
            fail_msg("%s on GFX%s, wave%u: %s\n%s", shader->path, sf_gfx_name(gfx), wave, result.message,
                     test_describe(&report));
        for (size_t i = 0; i < SF_COUNT(rare_instructions); i++)
            if (!(seen >> i & 1) && strstr((const char *)dump.data, rare_instructions[i]))
                seen |= 1u << i;
        sf_arena_reset(&scratch);
    }
    sf_device_close(&device);
    return seen;
}

TEST(radv_dumps_of_the_seeds_pass_on_every_generation)
{
    static const enum sf_gfx generations[] = {SF_GFX6,    SF_GFX7,  SF_GFX8,    SF_GFX9, SF_GFX10,
                                              SF_GFX10_3, SF_GFX11, SF_GFX11_5, SF_GFX12};
    const struct sf_options options = sf_options_default();
    sf_corpus corpus = {0};
    uint32_t seen = 0;

    assert_null(sf_corpus_add(test_arena(), &corpus, "corpus/spirv", &options));
    for (size_t i = 0; i < SF_COUNT(generations) && (generations[i] <= SF_GFX11 || has_shims()); i++)
        for (unsigned wave = generations[i] >= SF_GFX10 ? 32 : 64; wave <= 64; wave *= 2)
            seen |= check_dumps(&corpus, generations[i], wave);
    for (size_t i = 0; i < SF_COUNT(rare_instructions); i++)
        if (!(seen >> i & 1))
            fail_msg("no seed makes ACO emit %s", rare_instructions[i]);
}

TEST(an_error_from_aco_itself_is_known_by_what_is_wrong_and_not_by_where)
{
    static const struct {
        const char *printed, *cause, *released_cause;
        const char *complaint; /* where it is not what was printed */
    } errors[] = {
        {"Bad operand:  v1: %4 = v_mov_b32 %1", "Bad operand, at v_mov_b32", "Bad operand, at v_mov_b32"},
        {"Folder: Stale count:  v1: %4 = v_not_b32 0", "Stale count, at v_not_b32", "Folder, at v_not_b32"},
        {"No such thing: @store_x (%1)", "No such thing, at @store_x", "No such thing"},
        {"Fault in BB7:\n v2b: %5:v[0] = p_parallelcopy %3:v[1]\nResult 0 is askew\n\n\nAfter RA:",
         "Result # is askew, at p_parallelcopy",
         "Fault in BB7:", "Result 0 is askew: v2b: %5:v[0] = p_parallelcopy %3:v[1]"},
        {"Fault in BB2:\nbuffer_store_dword %3:v[1]\nValue %3 is also in BB12:\n v1: %6:v[1] = v_not_b32 0",
         "Value # is also in BB", "Fault in BB2:", "Value %3 is also in BB12: buffer_store_dword %3:v[1]"},
        {"Fault in BB2:\nTwo values share byte 3\n", "Two values share byte #",
         "Fault in BB2:", "Two values share byte 3"},
        {"Fault in BB31: No way out", "No way out", "Fault in BB31", "No way out"},
        {"Stale demand for BB4: got 3", "Stale demand for BB", "Stale demand for BB4"},
        {"Fault in BB0:", "Fault in BB", "Fault in BB0:"},
    };
    const struct sf_device device = radv(SF_GFX9, 64);

    for (size_t i = 0; i < SF_COUNT(errors); i++) {
        const char *log = sf_printf(test_arena(), "ACO ERROR:\n    In file a.cpp:9\n    %s\n", errors[i].printed);
        struct sf_aco_log read = sf_aco_log_read(test_arena(), &device, (struct sf_device_waves){0}, sf_bytes_of(log));

        assert_string_equal(read.complaint, errors[i].complaint ? errors[i].complaint : errors[i].printed);
        assert_string_equal(read.cause, sf_printf(test_arena(), "ACO: %s", errors[i].cause));
        assert_string_equal(read.released_cause, sf_printf(test_arena(), "ACO: %s", errors[i].released_cause));
    }
}

TEST(convert_compiles_or_says_why_not)
{
    const char *text = shell_expect(0, "shadefray convert " SEEDS "quads.frag.spv --to aco --gfx 10.3 --wave 32");

    assert_contains(text, ".aco version=1 gfx=10.3 wave=32\nAfter Instruction Selection:");
    assert_null(strstr(text, "disasm"));
    assert_contains(shell_expect(2, "shadefray convert " SEEDS "bits.comp.spv --to aco"), "--gfx");
    assert_contains(shell_expect(2, "shadefray convert " SEEDS "bits.comp.spv --to aco --gfx 9 --wave 32"), "wave32");
    assert_contains(shell_expect(3, "shadefray convert " SEEDS "float16.comp.spv --to aco --gfx 6"), "Float16");
    assert_contains(shell_expect(1, "head -c 400 " SEEDS "bits.comp.spv | shadefray convert - --to aco --gfx 9"),
                    "[spirv.");
    assert_contains(
        shell_expect(2, "VK_ICD_FILENAMES=/dev/null shadefray convert " SEEDS "bits.comp.spv --to aco --gfx 9"),
        "mesa-vulkan-drivers");
}

TEST(a_debug_builds_own_check_is_the_cause)
{
    static const char *const cases[][2] = {
        {"vulkan-worker: ../src/amd/compiler/aco_spill.cpp:41: void aco::spill(aco::Program*): Assertion `n > 1' "
         "failed.\n",
         "assertion `n > 1' failed in aco_spill.cpp"},
        {"NIR validation failed after nir_opt_if in ../src/a.c:9\n1 errors:\nshader: MESA_SHADER_COMPUTE\n"
         "error: src->ssa != NULL (../src/compiler/nir/nir_validate.c:202)\n",
         "NIR validation failed after nir_opt_if: src->ssa != NULL"},
        {"SPIR-V parsing FAILED:\n    In file ../a.c:9\n    Unhandled opcode of %15\n    280 bytes in\n",
         "it cannot read the module: Unhandled opcode of #"},
        {"Unhandled ALU op pack_64_4x16\n", "Unhandled ALU op pack_64_4x16"}};

    for (size_t i = 0; i < SF_COUNT(cases); i++)
        assert_string_equal(sf_driver_last_words(test_arena(), sf_bytes_of(cases[i][0])), cases[i][1]);
    assert_string_equal(
        sf_driver_panic(test_arena(), sf_bytes_of("thread 'a' (7) panicked at ../nak/ir.rs:4:17:\nno predicate\n")),
        "a panic at ir.rs:4:17: no predicate");
    assert_null(sf_driver_last_words(test_arena(), sf_bytes_of("Segmentation fault\n")));
}

TEST(a_release_build_says_why_it_cannot_read_a_module)
{
    static const char *const subjects[] = {"radv:10", "vulkan:lavapipe"};

    for (size_t i = 0; i < SF_COUNT(subjects); i++) {
        const char *text =
            shell("shadefray repro $ROOT/crashes/radv/product-of-transposes/reduced.spvasm --against %s", subjects[i])
                .text;

        /* This Mesa has the fix. */
        if (strstr(text, "nothing was compared: no result is promised"))
            skip();
        assert_contains(text, ": it cannot read the module: Type mismatch");
    }
}

TEST(each_chip_compiles_or_what_is_missing_is_named)
{
    if (!has_shims()) {
        assert_contains(shell_expect(2, "shadefray repro " SORT " --against turnip"), "mesa-drm-shim");
        return;
    }
    for (const struct sf_driver *driver = sf_drivers; driver->name; driver++)
        for (const struct sf_chip *chip = driver->chips; chip->name; chip++)
            if (strcmp(chip->name, "tahiti") != 0) /* only the null device has it */
                shell_expect(0, "shadefray repro " SORT " --against %s:%s", driver->name, chip->name);
    /* NIR is all that there is to check. */
    assert_contains(shell_expect(0, "shadefray repro " SORT " --against turnip:750 --json"), "\"compared\":true");
}

TEST(an_unknown_chip_lists_the_known_ones)
{
    assert_contains(shell_expect(2, "shadefray repro " SORT " --against radv:13"), "navi31");
    assert_contains(shell_expect(2, "shadefray repro " SORT " --against nvk:navi31"), "ad102");
}

TEST(a_device_that_executes_nothing_gives_no_results)
{
    const char *idle = has_shims() ? "LD_PRELOAD=libamdgpu_noop_drm_shim.so" : "RADV_FORCE_FAMILY=navi21";
    const char *answer = shell_expect(0, "%s shadefray repro " SORT " --against vulkan:radv --json", idle);

    assert_contains(answer, "\"compared\":false");
    assert_contains(answer, "executes nothing");
    answer = shell_expect(2, "%s shadefray run " SORT " --device radv", idle);
    assert_contains(answer, "executes nothing");
    assert_null(strstr(answer, "binding"));
}

/* Any library will do for the shim: the driver then fails to load, and the shim is not said to be missing. */
TEST(a_developers_build_brings_its_own_shim)
{
    shell_expect(0, "mkdir -p 'my build/vulkan' 'my build/drm-shim'; cp " RADV_ICD " 'my build/vulkan/icd.json'");
    shell_expect(0, "shadefray repro " SORT " --against radv:navi21 --tool 'my build/vulkan/icd.json'");
    shell_expect(0, "echo '{\"ICD\": {\"library_path\": \"./none.so\"}}' >'my build/vulkan/icd.json';"
                    "cp $ROOT/build/libexec/shadefray/backtrace.so 'my build/drm-shim/libnouveau_noop_drm_shim.so'");

    const char *answer = shell_expect(2, "shadefray repro " SORT " --against nvk --tool 'my build/vulkan/icd.json'");

    assert_contains(answer, "there is no Vulkan");
    assert_null(strstr(answer, "drm_shim"));
    assert_contains(shell_expect(2, "shadefray repro " SORT " --against radv --tool " SORT), "not a driver's ICD file");
}

#define RAYS "#extension GL_EXT_ray_tracing : require\n"
#define MESHES "#extension GL_EXT_mesh_shader : require\n"

TEST(task_mesh_and_ray_tracing_shaders_reach_the_compiler)
{
    static const char *const shaders[][2] = {
        {"a.rgen",
         RAYS "layout(location = 0) callableDataEXT float d; void main() { d = 1234.5; executeCallableEXT(0, 0); }"},
        {"a.rmiss", RAYS "layout(location = 0) rayPayloadInEXT float p; void main() { p *= 1234.5; }"},
        {"a.rchit", RAYS "layout(location = 0) rayPayloadInEXT float p; void main() { p *= 1234.5; }"},
        {"a.rahit", RAYS "layout(location = 0) rayPayloadInEXT float p; void main() { p *= 1234.5; }"},
        {"a.rint",
         RAYS "layout(binding = 0) buffer B { float b; }; void main() { b = 1234.5; reportIntersectionEXT(b, 0); }"},
        {"a.rcall", RAYS "layout(location = 0) callableDataInEXT float d; void main() { d *= 1234.5; }"},
        {"a.task", MESHES "taskPayloadSharedEXT float p; void main() { p = 1234.5; EmitMeshTasksEXT(1, 1, 1); }"},
        {"a.mesh",
         MESHES "layout(points, max_vertices = 1, max_primitives = 1) out; taskPayloadSharedEXT float p;"
                "layout(location = 0) perprimitiveEXT out float o[];"
                "void main() { SetMeshOutputsEXT(1, 1); gl_PrimitivePointIndicesEXT[0] = 0; o[0] = p * 1234.5; }"},
        {"a.frag", MESHES "layout(location = 0) perprimitiveEXT in float i; layout(location = 0) out float o;"
                          "void main() { o = i * 1234.5; }"}};

    /* The null device has no mesh shaders. */
    for (size_t i = 0; i < SF_COUNT(shaders) && (has_shims() || strstr(shaders[i][1], RAYS)); i++) {
        write_shader(shaders[i][0], shaders[i][1]);
        shell_expect(0, "shadefray repro %s.spv --against radv:navi21", shaders[i][0]);
        shell_expect(0, "shadefray convert %s.spv --to aco --gfx 10.3 | grep -q 0x449a5000", shaders[i][0]);
    }
}

static struct sf_bytes dump_of(struct sf_pipeline pipeline)
{
    struct sf_device device = radv(SF_GFX10_3, 64);
    struct sf_attempt result = sf_device_compile(test_arena(), &device, pipeline, NULL);

    sf_device_close(&device);
    assert_int_equal(result.status, SF_ATTEMPT_DONE);
    return result.log;
}

TEST(a_pair_is_linked_and_specialized)
{
    struct sf_launch settings = {0};

    write_shader("p.vert", "layout(constant_id = 7) const float k = 1; layout(location = 0) in vec4 i;"
                           "layout(location = 1) out float v; void main() { gl_Position = i; v = sin(i.x) * k; }");
    write_shader("p.frag",
                 "layout(location = 1) in float v; layout(location = 0) out float o; void main() { o = sqrt(v); }");
    write_shader("q.frag", "layout(location = 2) in float v; layout(location = 0) out float o; void main() { o = v; }");
    sf_vec_push(test_arena(), &settings.specializations, (struct sf_specialization){7, 0x449a5000});

    struct sf_bytes dump = dump_of((struct sf_pipeline){shell_read("p.frag.spv"), shell_read("p.vert.spv"), &settings});

    assert_true(sf_bytes_find(dump, "v_sqrt_f32") && sf_bytes_find(dump, "v_sin_f32") &&
                sf_bytes_find(dump, "0x449a5000"));
    shell_expect(0, "shadefray repro p.frag.spv p.vert.spv --spec 7=2.5 --against radv:9");
    assert_contains(shell_expect(2, "shadefray repro p.vert.spv --spec 8=1 --against radv:9"), "SpecId 8");
    assert_contains(shell_expect(3, "shadefray repro p.vert.spv q.frag.spv --against radv:9"), "location 2");
    assert_contains(shell_expect(3, "shadefray repro p.frag.spv q.frag.spv --against radv:9"), "one vertex shader");
    assert_contains(shell_expect(2, "shadefray repro p.vert.spv p.frag.spv --consumer 'true {in}'"), "only a driver");
}

/* Every version unrolls this without end once the constant is large. */
TEST(a_failure_that_needs_a_specialization_is_kept)
{
    write_shader("u.comp", "#extension GL_EXT_control_flow_attributes : require\n"
                           "layout(constant_id = 0) const uint n = 2; layout(binding = 0) buffer B { uint x; };"
                           "void main() { [[unroll]] for (uint i = 0; i < n; i++) x = x * x + i; }");
    shell_expect(0, "shadefray repro u.comp.spv --against radv:9");
    assert_contains(shell_expect(1, "shadefray repro u.comp.spv --against radv:9 --timeout 0.5 --spec 0=900000000"),
                    "hang");
    assert_contains(
        shell_expect(0, "shadefray reduce u.comp.spv -o small.spv --against radv:9 --timeout 0.5 --time 1 --jobs 1 "
                        "--spec 0=900000000"),
        "kept the hang failure under --against radv:vega10");
}

TEST(a_finding_replays_on_its_chip_or_says_that_it_cannot)
{
    struct sf_finding finding = {.signature = "kept",
                                 .released_signature = "kept",
                                 .title = "a title",
                                 .part = "",
                                 .subject_option = "--against",
                                 .subject_value = "radv",
                                 .tool_version = "any",
                                 .outcome = SF_NO_OUTCOME,
                                 .trial = {{&sf_spirv_format}, test_options("--gfx 9"), .chip = "raven"}};
    struct sf_finding read;
    struct sf_launch settings = {{1, 1, 1}};

    write_shader("k.vert", "void main() { gl_Position = vec4(1); }");
    write_shader("k.frag", "void main() {}");
    sf_vec_push(test_arena(), &settings.specializations, (struct sf_specialization){7, 9});
    finding.outcome.failure = SF_FAILURE_CRASH;
    finding.original = finding.trial.program.bytes = shell_read("k.vert.spv");
    finding.trial.partner = shell_read("k.frag.spv");
    finding.trial.settings = &settings;
    assert_null(sf_finding_store(test_arena(), shell_path("."), &finding));
    assert_null(sf_finding_read(test_arena(), finding.folder, &read));
    assert_string_equal(read.trial.chip, "raven");
    assert_true(sf_bytes_equal(read.trial.partner, finding.trial.partner));
    assert_int_equal(read.trial.settings->specializations.data[0].bits, 9);
    shell_expect(0, "shadefray repro kept");
    assert_contains(shell_expect(2, "sed -i 's|\"raven\"|\"/tmp/evil.so\"|' kept/finding.json; shadefray repro kept"),
                    "chip is none of");
    shell_expect(0, "shadefray repro kept --against radv:vega10");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(radv_dumps_of_the_seeds_pass_on_every_generation),
        cmocka_unit_test(an_error_from_aco_itself_is_known_by_what_is_wrong_and_not_by_where),
        cmocka_unit_test(convert_compiles_or_says_why_not),
        cmocka_unit_test(a_debug_builds_own_check_is_the_cause),
        cmocka_unit_test(a_release_build_says_why_it_cannot_read_a_module),
        cmocka_unit_test(each_chip_compiles_or_what_is_missing_is_named),
        cmocka_unit_test(an_unknown_chip_lists_the_known_ones),
        cmocka_unit_test(a_device_that_executes_nothing_gives_no_results),
        cmocka_unit_test(a_developers_build_brings_its_own_shim),
        cmocka_unit_test(task_mesh_and_ray_tracing_shaders_reach_the_compiler),
        cmocka_unit_test(a_pair_is_linked_and_specialized),
        cmocka_unit_test(a_failure_that_needs_a_specialization_is_kept),
        cmocka_unit_test(a_finding_replays_on_its_chip_or_says_that_it_cannot),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
