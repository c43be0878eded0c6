/* Float code as shading writes it. Each value is a quantity with a known range, so that what is normalized is not zero
 * and what is raised to a power is positive: the result is then within bounds, where that of random operands is open.
 */
#include "fuzzers/generate/spirv/lighting.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/composites.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

#include "core/base/floats.h"

enum { MAX_INGREDIENTS = 3 };

enum quantity {
    NO_QUANTITY,
    NUMBER,
    ANGLE,    /* within -pi to pi, where sines have a precision */
    FRACTION, /* 0 to 1 */
    POSITIVE,
    MAGNITUDE, /* not negative */
    ZERO,
    ONE,
    SMALL, /* a constant between those two */
    EXPONENT,
    VECTOR,
    MAGNITUDES,
    OFFSET, /* a constant with positive components */
    NONZERO,
    DIRECTION,
    MATRIX,
    BASIS /* can be inverted */
};

#define CORE(name) false, SPV_OP_##name
#define GLSL(name) true, SPV_GLSL_##name

/* The first recipe of a quantity leads to leaves soonest. */
/* clang-format off */
static const struct recipe {
    enum quantity result;
    bool is_glsl;
    uint32_t number;
    enum quantity ingredients[MAX_INGREDIENTS];
} recipes[] = {
    {NUMBER,     CORE(DOT),                 {DIRECTION, DIRECTION}},
    {NUMBER,     CORE(DOT),                 {VECTOR, DIRECTION}},
    {NUMBER,     CORE(F_MUL),               {NUMBER, FRACTION}},
    {NUMBER,     CORE(F_DIV),               {NUMBER, POSITIVE}},
    {NUMBER,     CORE(F_MOD),               {MAGNITUDE, EXPONENT}},
    {NUMBER,     CORE(F_REM),               {MAGNITUDE, EXPONENT}},
    {NUMBER,     GLSL(SIN),                 {ANGLE}},
    {NUMBER,     GLSL(COS),                 {ANGLE}},
    {NUMBER,     GLSL(LOG2),                {POSITIVE}},
    {NUMBER,     GLSL(LOG),                 {POSITIVE}},
    {NUMBER,     GLSL(F_MIX),               {NUMBER, NUMBER, FRACTION}},
    {ANGLE,      CORE(F_SUB),               {FRACTION, SMALL}},
    {ANGLE,      GLSL(RADIANS),             {EXPONENT}},
    {FRACTION,   GLSL(F_CLAMP),             {NUMBER, ZERO, ONE}},
    {FRACTION,   GLSL(SMOOTH_STEP),         {SMALL, ONE, NUMBER}},
    {FRACTION,   CORE(F_MUL),               {FRACTION, FRACTION}},
    {MAGNITUDE,  GLSL(F_MAX),               {NUMBER, ZERO}},
    {MAGNITUDE,  GLSL(LENGTH),              {NONZERO}},
    {MAGNITUDE,  GLSL(DISTANCE),            {VECTOR, VECTOR}},
    {MAGNITUDE,  GLSL(POW),                 {POSITIVE, EXPONENT}},
    {POSITIVE,   CORE(F_ADD),               {FRACTION, SMALL}},
    {POSITIVE,   GLSL(F_MAX),               {NUMBER, SMALL}},
    {POSITIVE,   GLSL(POW),                 {POSITIVE, SMALL}},
    {POSITIVE,   GLSL(SQRT),                {POSITIVE}},
    {POSITIVE,   GLSL(INVERSE_SQRT),        {POSITIVE}},
    {POSITIVE,   GLSL(EXP),                 {ANGLE}},
    {POSITIVE,   GLSL(EXP2),                {ANGLE}},
    {VECTOR,     CORE(VECTOR_TIMES_SCALAR), {VECTOR, MAGNITUDE}},
    {VECTOR,     CORE(VECTOR_TIMES_SCALAR), {DIRECTION, NUMBER}},
    {VECTOR,     CORE(F_ADD),               {VECTOR, VECTOR}},
    {VECTOR,     CORE(F_SUB),               {VECTOR, DIRECTION}},
    {VECTOR,     CORE(MATRIX_TIMES_VECTOR), {MATRIX, VECTOR}},
    {VECTOR,     GLSL(CROSS),               {DIRECTION, VECTOR}},
    {VECTOR,     GLSL(REFRACT),             {DIRECTION, DIRECTION, SMALL}},
    {MAGNITUDES, GLSL(F_ABS),               {VECTOR}},
    {NONZERO,    CORE(F_ADD),               {MAGNITUDES, OFFSET}},
    {DIRECTION,  GLSL(NORMALIZE),           {NONZERO}},
    {DIRECTION,  CORE(F_NEGATE),            {DIRECTION}},
    {DIRECTION,  GLSL(REFLECT),             {DIRECTION, DIRECTION}},
    {MATRIX,     CORE(TRANSPOSE),           {MATRIX}},
    {MATRIX,     CORE(MATRIX_TIMES_MATRIX), {MATRIX, MATRIX}},
    {MATRIX,     GLSL(MATRIX_INVERSE),      {BASIS}},
};
/* clang-format on */

struct scene {
    struct generation *gen;
    uint32_t latest[BASIS + 1];
};

static struct type *type_of(struct generation *gen, enum quantity quantity)
{
    struct type *vector = sf_spvgen_floats(gen, quantity >= VECTOR ? 3 : 1);

    return sf_spvgen_repeat(gen, vector, quantity >= MATRIX ? 3 : 1);
}

static uint32_t literal(struct generation *gen, enum quantity quantity, double value)
{
    return sf_spvgen_literal(gen, type_of(gen, quantity), sf_float_bits(value, 32));
}

static uint32_t make(struct scene *scene, enum quantity quantity, uint32_t height);

/* Triangular, with a positive diagonal. */
static uint32_t basis(struct scene *scene)
{
    struct generation *gen = scene->gen;
    uint32_t zero = literal(gen, NUMBER, 0), columns[3];
    uint32_t diagonal = make(scene, POSITIVE, 0);
    uint32_t shear = make(scene, FRACTION, 0);

    for (uint32_t i = 0; i < 3; i++) {
        uint32_t lanes[] = {shear, shear, zero};

        lanes[1] = i == 0 ? zero : shear;
        lanes[i] = diagonal;
        columns[i] = sf_spvgen_assemble(gen, type_of(gen, VECTOR), lanes);
    }
    return sf_spvgen_assemble(gen, type_of(gen, BASIS), columns);
}

/* 0 for a quantity that only a recipe gives. */
static uint32_t leaf(struct scene *scene, enum quantity quantity, uint32_t height)
{
    static const double smalls[] = {0.04, 0.1, 0.25, 0.5, 0.75}, exponents[] = {1.5, 2, 2.2, 3, 5, 8, 16};
    struct generation *gen = scene->gen;

    switch (quantity) {
    case ZERO:
    case ONE:
        return literal(gen, quantity, quantity == ONE);
    case SMALL:
    case OFFSET:
        return literal(gen, quantity, PICK(gen, smalls));
    case EXPONENT:
        return literal(gen, quantity, PICK(gen, exponents));
    case BASIS:
        return basis(scene);
    case NUMBER:
    case VECTOR:
    case MATRIX:
        return height ? 0 : sf_spvgen_input(gen, type_of(gen, quantity));
    default:
        return 0;
    }
}

static const struct recipe *choose_recipe(struct generation *gen, enum quantity quantity, uint32_t height)
{
    unsigned weights[SF_COUNT(recipes)];

    for (size_t i = 0; i < SF_COUNT(recipes); i++) {
        weights[i] = recipes[i].result == quantity && (recipes[i].ingredients[0] != MATRIX || has(gen, WITH_MATRICES));
        if (weights[i] && height == 0)
            return &recipes[i];
    }
    return &recipes[SF_CHOOSE_WEIGHTED(gen->choices, weights)];
}

static uint32_t make(struct scene *scene, enum quantity quantity, uint32_t height)
{
    struct generation *gen = scene->gen;
    uint32_t operands[MAX_INGREDIENTS], count = 0;

    if (scene->latest[quantity] && height == 0 && chance(gen, ODDS_QUANTITY_REUSED))
        return scene->latest[quantity];

    uint32_t id = leaf(scene, quantity, height);

    if (id)
        return scene->latest[quantity] = id;

    const struct recipe *recipe = choose_recipe(gen, quantity, height);
    struct type *type = type_of(gen, quantity);

    for (; count < MAX_INGREDIENTS && recipe->ingredients[count]; count++)
        operands[count] = make(scene, recipe->ingredients[count], height - (height > 0));
    if (recipe->is_glsl)
        id = sf_spvgen_emit_glsl(gen, recipe->number, sf_spvgen_type_id(gen, type), operands, count);
    else
        id = sf_spvgen_emit(gen, recipe->number, type, operands, count);
    return scene->latest[quantity] = id;
}

bool sf_spvgen_lighting(struct generation *gen)
{
    static const enum quantity results[] = {NUMBER, NUMBER, MAGNITUDE, POSITIVE, FRACTION, VECTOR, VECTOR, VECTOR};
    struct scene scene = {gen};

    gen->expression.tolerance = RISK_LIKELY;
    for (uint32_t left = between(gen, 1, 3); left > 0; left--) {
        enum quantity quantity = PICK(gen, results);
        struct type *type = type_of(gen, quantity);
        uint32_t value = make(&scene, quantity, between(gen, 1, 3));

        sf_spvgen_remember(gen, (struct value){value, type, RISK_OPEN});
        sf_spvgen_observe(gen, value, type);
    }
    return true;
}
