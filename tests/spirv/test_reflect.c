#include "tests/support/test.h"

#include "core/spirv/reflect.h"
#include "fuzzers/system/files.h"

static struct sf_spv_reflection reflect_seed(const char *name, const struct sf_launch *launch)
{
    struct sf_arena *arena = test_arena();
    struct sf_bytes binary;

    assert_null(sf_read_file(arena, sf_printf(arena, "corpus/spirv/%s.spv", name), &binary));
    return sf_spv_reflect(sf_spv_module_read(arena, binary), launch);
}

static struct sf_spv_descriptor descriptor_at(const struct sf_spv_reflection *reflection, uint32_t set,
                                              uint32_t binding)
{
    sf_vec_for (descriptor, &reflection->descriptors)
        if (descriptor->set == set && descriptor->binding == binding)
            return *descriptor;
    fail_msg("no descriptor at set %u, binding %u", set, binding);
    return (struct sf_spv_descriptor){0};
}

TEST(each_kind_of_descriptor_is_found)
{
    static const struct {
        const char *seed;
        uint32_t set, binding;
        enum sf_spv_descriptor_kind kind;
        uint32_t count, fixed, stride;
    } cases[] = {
        {"textures.frag", 0, 0, SF_SPV_SAMPLED_IMAGE, 4},
        {"textures.frag", 0, 1, SF_SPV_SAMPLER, 1},
        {"textures.frag", 0, 2, SF_SPV_COMBINED_IMAGE_SAMPLER, 1},
        {"sprites.vert", 0, 0, SF_SPV_UNIFORM_TEXEL_BUFFER, 1},
        {"blur.comp", 0, 1, SF_SPV_STORAGE_IMAGE, 1},
        {"blur.comp", 0, 2, SF_SPV_STORAGE_TEXEL_BUFFER, 1},
        {"resolve.frag", 0, 0, SF_SPV_INPUT_ATTACHMENT, 1},
        {"skinning.vert", 0, 0, SF_SPV_UNIFORM_BUFFER, 1, 64 + 3 * 16},
        {"skinning.vert", 1, 0, SF_SPV_STORAGE_BUFFER, 1, 0, 64},
        {"sort.comp", 0, 0, SF_SPV_STORAGE_BUFFER, 1, 6 * 16 + 4},
        {"atomics64.comp", 0, 0, SF_SPV_STORAGE_BUFFER, 1, 24, 8},
    };

    for (size_t i = 0; i < SF_COUNT(cases); i++) {
        struct sf_spv_reflection reflection = reflect_seed(cases[i].seed, NULL);
        struct sf_spv_descriptor descriptor = descriptor_at(&reflection, cases[i].set, cases[i].binding);

        assert_int_equal(descriptor.kind, cases[i].kind);
        assert_int_equal(descriptor.count, cases[i].count);
        assert_int_equal(descriptor.size.fixed, cases[i].fixed);
        assert_int_equal(descriptor.size.stride, cases[i].stride);
        assert_true(descriptor.used);
    }
}

TEST(specialization_changes_lengths_and_the_workgroup)
{
    struct sf_specialization values[] = {{0, 16}, {1, 6}};
    const struct sf_launch launch = {.specializations = {values, 2, 2}};
    struct sf_spv_reflection plain = reflect_seed("particles.comp", NULL);
    struct sf_spv_reflection special = reflect_seed("particles.comp", &launch);

    assert_int_equal(descriptor_at(&plain, 0, 1).size.fixed, 48 + 3 * 16);
    assert_int_equal(descriptor_at(&special, 0, 1).size.fixed, 48 + 7 * 16);
    assert_int_equal(plain.entry_points.data[0].local_size[0], 1);
    assert_int_equal(special.entry_points.data[0].local_size[0], 16);
    assert_int_equal(special.push_constant_size, 4);
    assert_false(special.has_unknown_length);
    assert_int_equal(reflect_seed("prefix_sum.comp", NULL).shared_size, 32);
}

TEST(varyings_are_split_by_location_without_built_ins)
{
    struct sf_spv_entry_point vertex = reflect_seed("skinning.vert", NULL).entry_points.data[0];
    struct sf_spv_entry_point control = reflect_seed("terrain.tesc", NULL).entry_points.data[0];
    struct sf_spv_entry_point fragment = reflect_seed("dual_source.frag", NULL).entry_points.data[0];

    assert_int_equal(vertex.inputs.count, 4);
    assert_int_equal(vertex.outputs.count, 2);
    assert_int_equal(vertex.outputs.data[1].location, 1);
    assert_int_equal(vertex.outputs.data[1].shape.lanes, 3);
    assert_int_equal(control.inputs.count, 1);
    assert_int_equal(control.outputs.count, 2);
    assert_true(!control.outputs.data[0].per_patch && control.outputs.data[1].per_patch);
    assert_int_equal(fragment.outputs.data[0].index + fragment.outputs.data[1].index, 1);
    assert_true(sf_spv_has_mode(&fragment, SPV_EXECUTION_MODE_ORIGIN_UPPER_LEFT));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_descriptor_is_found),
        cmocka_unit_test(specialization_changes_lengths_and_the_workgroup),
        cmocka_unit_test(varyings_are_split_by_location_without_built_ins),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
