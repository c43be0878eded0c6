#include "tests/support/test.h"

#include "core/spirv/signatures.h"

static struct sf_spv_numeric vector_of(enum sf_spv_component component, uint32_t width, uint32_t lanes)
{
    struct sf_spv_numeric scalar = sf_spv_numeric_scalar(component, width);

    return lanes == 1 ? scalar : sf_spv_numeric_vector(scalar, lanes);
}

static bool takes(uint32_t opcode, struct sf_spv_numeric result, struct sf_spv_numeric left,
                  struct sf_spv_numeric right)
{
    return sf_spv_signature_accepts(sf_spv_signature(opcode), result, (struct sf_spv_numeric[]){left, right}, 2);
}

TEST(signedness_matters_only_to_unsigned_operations)
{
    struct sf_spv_numeric ints = vector_of(SF_SPV_SINT, 32, 2), uints = vector_of(SF_SPV_UINT, 32, 2);

    assert_true(takes(SPV_OP_I_ADD, uints, ints, uints));
    assert_false(takes(SPV_OP_U_DIV, uints, ints, uints));
    assert_false(takes(SPV_OP_I_ADD, uints, ints, vector_of(SF_SPV_UINT, 16, 2)));
    assert_true(takes(SPV_OP_SHIFT_LEFT_LOGICAL, uints, ints, vector_of(SF_SPV_UINT, 16, 2)));
    assert_false(takes(SPV_OP_S_NEGATE, ints, ints, ints));
}

TEST(matrix_products_match_rows_with_columns)
{
    struct sf_spv_numeric vec2 = vector_of(SF_SPV_FLOAT, 32, 2), vec3 = vector_of(SF_SPV_FLOAT, 32, 3);
    struct sf_spv_numeric tall = sf_spv_numeric_matrix(vec3, 2), wide = sf_spv_numeric_matrix(vec2, 3);

    assert_true(takes(SPV_OP_MATRIX_TIMES_VECTOR, vec3, tall, vec2));
    assert_false(takes(SPV_OP_MATRIX_TIMES_VECTOR, vec3, wide, vec2));
    assert_true(takes(SPV_OP_VECTOR_TIMES_MATRIX, vec2, vec3, tall));
    assert_true(takes(SPV_OP_MATRIX_TIMES_MATRIX, sf_spv_numeric_matrix(vec3, 3), tall, wide));
    assert_false(takes(SPV_OP_MATRIX_TIMES_MATRIX, sf_spv_numeric_matrix(vec3, 3), tall, tall));
}

TEST(terms_read_as_words)
{
    assert_string_equal(sf_spv_describe_terms(test_arena(), sf_spv_glsl_signature(SPV_GLSL_SIN)->result),
                        "a 16- or 32-bit IEEE float scalar or vector");
    assert_null(sf_spv_signature(SPV_OP_LOAD));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signedness_matters_only_to_unsigned_operations),
        cmocka_unit_test(matrix_products_match_rows_with_columns),
        cmocka_unit_test(terms_read_as_words),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
