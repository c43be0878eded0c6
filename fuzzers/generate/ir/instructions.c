/* Writes single instructions, taking their operands' shapes from the opcode tables. */
#include "fuzzers/generate/ir/writer.h"

enum {
    WRITABLE = SF_IR_MODE_OUTPUT | SF_IR_MODE_SHARED | SF_IR_MODE_PRIVATE | SF_IR_MODE_LOCAL | SF_IR_MODE_PARAM,
    READABLE = WRITABLE | SF_IR_MODE_INPUT | SF_IR_MODE_SYSTEM
};

static bool is_float(uint8_t type)
{
    return (type & SF_IR_BASE_MASK) == SF_IR_FLOAT;
}

static bool has_floats(enum sf_ir_op op)
{
    return is_float(sf_ir_ops[op].result_type) || is_float(sf_ir_ops[op].source_types[0]);
}

static bool is_divisor(enum sf_ir_op op, unsigned source)
{
    return source == 1 && (op == SF_IR_OP_IDIV || op == SF_IR_OP_IREM || op == SF_IR_OP_IMOD || op == SF_IR_OP_UDIV ||
                           op == SF_IR_OP_UMOD);
}

static struct sf_ir_src alu_source(struct sf_ir_writer *writer, enum sf_ir_op op, unsigned source, unsigned shared_size)
{
    uint8_t type = sf_ir_ops[op].source_types[source];
    unsigned size = type & SF_IR_SIZE_MASK ? type & SF_IR_SIZE_MASK : shared_size;
    struct sf_ir_src src = sf_ir_ssa_src(NULL);

    /* Mostly keep divisors, shift counts and bit offsets in range, so that the result means something. */
    if (is_divisor(op, source) || (source && type == (SF_IR_UINT | 32) && sf_chance(writer->choices, 90)))
        src.ssa = sf_ir_build_int(&writer->builder, size, sf_choose_between(writer->choices, 1, shared_size / 2));
    else if ((type & SF_IR_BASE_MASK) == SF_IR_BOOL)
        src.ssa = sf_ir_some_condition(writer);
    else if (!sf_chance(writer->choices, 12) || !sf_ir_find_register(writer, size, &src))
        src.ssa = sf_chance(writer->choices, is_float(type) ? 50 : 85) ? sf_ir_find_value(writer, 0, size) : NULL;
    if (!src.ssa && !src.reg)
        src.ssa = sf_ir_write_const(writer, sf_ir_choose_components(writer), size, is_float(type));
    for (unsigned i = 0; i < SF_IR_MAX_COMPONENTS; i++)
        src.swizzle[i] = sf_choose(writer->choices, sf_ir_src_components(&src));
    return src;
}

struct sf_ir_instr *sf_ir_write_alu(struct sf_ir_writer *writer, enum sf_ir_op op)
{
    const struct sf_ir_op_info *info = &sf_ir_ops[op];
    struct sf_ir_instr *instr = sf_ir_instr_new(writer->shader, SF_IR_ALU, op, info->source_count, 0);
    unsigned size = sf_ir_choose_size(writer, is_float(info->source_types[0]));
    unsigned components = info->result_components ? info->result_components : sf_ir_choose_components(writer);

    for (unsigned i = 0; i < info->source_count; i++)
        instr->srcs[i] = alu_source(writer, op, i, size);
    if (has_floats(op) && sf_chance(writer->choices, 15))
        instr->flags = sf_choose_bits(writer->choices, 6) & (SF_IR_EXACT | SF_IR_RELAXED | SF_IR_FAST_MATH |
                                                             (is_float(info->result_type) ? SF_IR_SATURATE : 0));
    sf_ir_define(writer->shader, instr, components,
                 info->result_type & SF_IR_SIZE_MASK ? info->result_type & SF_IR_SIZE_MASK : size);
    return sf_ir_build(&writer->builder, instr);
}

static bool allows(const struct sf_ir_writer *writer, uint8_t type)
{
    unsigned size = type & SF_IR_SIZE_MASK;
    uint32_t needed = size == 8    ? SF_IR_WITH_8_BIT
                      : size == 16 ? SF_IR_WITH_16_BIT
                      : size == 64 ? SF_IR_WITH_64_BIT
                                   : 0;

    return !((needed | (is_float(type) ? SF_IR_WITH_FLOATS : 0)) & ~writer->features);
}

/* Half are integer operations, which keep results promised. */
static enum sf_ir_op choose_op(struct sf_ir_writer *writer)
{
    enum sf_ir_op op = sf_choose(writer->choices, sf_chance(writer->choices, 50) ? SF_IR_OP_FMOV : SF_IR_OP_COUNT);

    return allows(writer, sf_ir_ops[op].result_type) && allows(writer, sf_ir_ops[op].source_types[0]) ? op
                                                                                                      : SF_IR_OP_IADD;
}

static void write_to_register(struct sf_ir_writer *writer)
{
    struct sf_ir_instr *instr = sf_ir_write_alu(writer, choose_op(writer));
    unsigned fixed = sf_ir_ops[instr->op].result_components;
    struct sf_ir_src dest;

    /* The index has to come before the instruction. */
    sf_ir_instr_remove(instr);
    if (sf_ir_find_register(writer, instr->value.bit_size, &dest)) {
        unsigned reach = SF_MIN(sf_ir_src_reach(&dest), fixed ? fixed : SF_IR_MAX_COMPONENTS);

        instr->dest_kind = SF_IR_DEST_REGISTER;
        instr->dest_reg = sf_copy(writer->shader->arena, &dest, sizeof dest);
        instr->value = (struct sf_ir_value){0};
        instr->write_mask = sf_choose_between(writer->choices, 1, sf_bit_mask(reach));
    }
    sf_ir_build(&writer->builder, instr);
}

static struct sf_ir_deref new_resource(struct sf_ir_writer *writer, const struct sf_ir_type *type)
{
    bool arrayed = sf_chance(writer->choices, 20);
    struct sf_ir_variable *variable = sf_ir_variable_create(
        writer->shader, NULL, SF_IR_MODE_UNIFORM, arrayed ? sf_ir_array_type(&writer->shader->types, type, 4) : type);

    variable->set = 1;
    variable->binding = (int32_t)variable->index;
    return sf_ir_descend(writer, sf_ir_deref_variable(variable));
}

static struct sf_ir_deref new_image(struct sf_ir_writer *writer, unsigned flags)
{
    struct sf_ir_types *types = &writer->shader->types;
    const struct sf_ir_type *texel =
        sf_ir_vector_type(types, sf_choose_between(writer->choices, SF_IR_INT, SF_IR_FLOAT), 32, 1);
    enum sf_ir_dim dim = sf_choose(writer->choices, SF_IR_DIM_COUNT);

    return new_resource(writer,
                        sf_ir_image_type(types, texel, dim, flags | (unsigned)sf_choose_bits(writer->choices, 3)));
}

/* A scalar or a vector in a variable with one of the modes, or else in a new local one. */
static struct sf_ir_deref some_vector(struct sf_ir_writer *writer, uint32_t modes)
{
    struct sf_ir_variable *variable = sf_ir_find_variable(writer, modes);
    struct sf_ir_deref deref =
        variable ? sf_ir_descend(writer, sf_ir_deref_variable(variable)) : (struct sf_ir_deref){0};

    if (sf_ir_is_vector(sf_ir_deref_type(&deref)))
        return deref;
    return sf_ir_deref_variable(sf_ir_write_local(writer, sf_ir_choose_type(writer, 0)));
}

static void choose_derefs(struct sf_ir_writer *writer, enum sf_ir_intrinsic intrinsic, struct sf_ir_deref derefs[2])
{
    if (sf_ir_intrinsic_takes_image(intrinsic)) {
        derefs[0] = new_image(writer, SF_IR_IMAGE_STORAGE);
    } else if (intrinsic == SF_IR_COPY_VAR) {
        derefs[0] = some_vector(writer, WRITABLE);
        derefs[0].step_count = sf_choose(writer->choices, derefs[0].step_count + 1);
        derefs[1] = sf_ir_deref_variable(sf_ir_write_local(writer, sf_ir_deref_type(&derefs[0])));
    } else if (intrinsic == SF_IR_STORE_VAR || intrinsic == SF_IR_VAR_ATOMIC) {
        derefs[0] = some_vector(writer, WRITABLE);
        if (intrinsic == SF_IR_VAR_ATOMIC && !sf_ir_is_scalar(sf_ir_deref_type(&derefs[0])))
            derefs[0] = sf_ir_deref_element(writer->shader, derefs[0], 0, NULL);
    } else {
        derefs[0] = some_vector(writer, intrinsic == SF_IR_LOAD_VAR ? READABLE : SF_IR_MODE_INPUT);
    }
}

static struct sf_ir_value *some_offset(struct sf_ir_writer *writer, unsigned components, unsigned bit_size)
{
    uint32_t size = bit_size / 8;

    return sf_ir_build_int(&writer->builder, 32,
                           size * sf_choose(writer->choices, SF_IR_GENERATED_BUFFER_SIZE / size - components + 1));
}

static void choose_indices(struct sf_ir_writer *writer, struct sf_ir_instr *instr)
{
    static const enum sf_ir_op combiners[] = {SF_IR_OP_IADD, SF_IR_OP_IMUL, SF_IR_OP_IMIN, SF_IR_OP_UMAX,
                                              SF_IR_OP_IXOR};
    uint32_t *indices = instr->indices, carried = sf_ir_intrinsics[instr->op].indices;

    indices[SF_IR_INDEX_BINDING] = instr->op == SF_IR_LOAD_UBO;
    indices[SF_IR_INDEX_SCOPE] = indices[SF_IR_INDEX_MEMORY_SCOPE] = 2;
    indices[SF_IR_INDEX_SEMANTICS] = 0x108;
    if (carried >> SF_IR_INDEX_WRITE_MASK & 1 && sf_chance(writer->choices, 20))
        indices[SF_IR_INDEX_WRITE_MASK] = sf_choose_between(writer->choices, 1, sf_bit_mask(instr->components));
    if (carried >> SF_IR_INDEX_ATOMIC & 1) {
        bool floats = writer->features & SF_IR_WITH_FLOATS && instr->value.bit_size != 8;

        indices[SF_IR_INDEX_ATOMIC] = sf_choose(writer->choices, floats ? SF_IR_ATOMIC_COUNT : SF_IR_ATOMIC_FADD);
    }
    if (carried >> SF_IR_INDEX_SCAN & 1) {
        indices[SF_IR_INDEX_COMBINE] = SF_PICK(writer->choices, combiners);
        indices[SF_IR_INDEX_SCAN] = sf_choose(writer->choices, 3);
    }
}

struct sf_ir_instr *sf_ir_write_intrinsic(struct sf_ir_writer *writer, enum sf_ir_intrinsic intrinsic)
{
    const struct sf_ir_intrinsic_info *info = &sf_ir_intrinsics[intrinsic];
    unsigned components = sf_ir_choose_components(writer), size = sf_ir_choose_size(writer, false);
    unsigned count = sf_ir_intrinsic_source_count(intrinsic), given = 0;
    struct sf_ir_value *sources[SF_IR_MAX_SOURCES];
    struct sf_ir_deref derefs[2] = {0};

    if (info->deref_count)
        choose_derefs(writer, intrinsic, derefs);
    if (sf_ir_is_vector(sf_ir_deref_type(&derefs[0]))) {
        components = sf_ir_deref_type(&derefs[0])->length;
        size = sf_ir_deref_type(&derefs[0])->bit_size;
    }
    if (info->indices >> SF_IR_INDEX_BINDING & 1)
        sources[given++] = sf_ir_build_int(&writer->builder, 32, 0);
    if ((given && count > 1) || intrinsic == SF_IR_LOAD_PUSH_CONSTANT)
        sources[given++] = some_offset(writer, components, size);
    for (; given < count; given++) {
        struct sf_ir_operand_info operand = info->sources[given];

        sources[given] =
            sf_ir_some_value(writer, operand.components == SF_IR_OWN_COMPONENTS ? components : operand.components,
                             operand.bit_size ? operand.bit_size : size);
    }

    struct sf_ir_instr *instr = sf_ir_build_intrinsic(&writer->builder, intrinsic, derefs, sources, components, size);

    choose_indices(writer, instr);
    return instr;
}

void sf_ir_write_output(struct sf_ir_writer *writer, struct sf_ir_value *value)
{
    struct sf_ir_value *element = sf_ir_build_int(&writer->builder, 32, 0);
    struct sf_ir_value *sources[] = {element, some_offset(writer, value->components, value->bit_size), value};

    sf_ir_build_intrinsic(&writer->builder, SF_IR_STORE_SSBO, NULL, sources, value->components, 0);
}

struct sf_ir_instr *sf_ir_write_tex(struct sf_ir_writer *writer)
{
    enum sf_ir_tex_op op = sf_choose(writer->choices, SF_IR_TEX_OP_COUNT);
    bool combined = sf_chance(writer->choices, 50);
    struct sf_ir_deref texture = new_image(writer, combined ? SF_IR_IMAGE_COMBINED : 0), sampler = {0};
    struct sf_ir_value *sources[SF_IR_ROLE_COUNT] = {0};
    unsigned roles = sf_ir_tex_ops[op].required_roles | 1u << sf_choose(writer->choices, SF_IR_ROLE_COUNT);

    if (!combined)
        sampler = new_resource(writer, sf_ir_sampler_type(&writer->shader->types));
    for (unsigned role = 0; role < SF_IR_ROLE_COUNT; role++) {
        if (roles >> role & 1)
            sources[role] =
                sf_ir_some_value(writer, role == SF_IR_ROLE_COORD ? sf_ir_choose_components(writer) : 1, 32);
    }
    return sf_ir_build_tex(&writer->builder, op, texture, combined ? NULL : &sampler, sources, 4, 32)->parent;
}

static struct sf_ir_deref some_argument(struct sf_ir_writer *writer, const struct sf_ir_type *type)
{
    sf_vec_for (local, &writer->builder.body->locals) {
        if ((*local)->type == type && sf_chance(writer->choices, 80))
            return sf_ir_deref_variable(*local);
    }
    return sf_ir_deref_variable(sf_ir_write_local(writer, type));
}

struct sf_ir_instr *sf_ir_write_call(struct sf_ir_writer *writer, struct sf_ir_function *callee)
{
    uint32_t count = callee->param_types.count;
    struct sf_ir_deref *derefs = SF_NEW_ARRAY(writer->shader->arena, struct sf_ir_deref, count + 1);

    for (uint32_t i = 0; i < count + (callee->return_type != NULL); i++)
        derefs[i] = some_argument(writer, i < count ? callee->param_types.data[i] : callee->return_type);
    return sf_ir_build_call(&writer->builder, callee, derefs, callee->return_type ? &derefs[count] : NULL);
}

/* Those from barriers on. A compute shader leaves out what would stop it from running. */
static enum sf_ir_intrinsic choose_special(struct sf_ir_writer *writer)
{
    enum sf_ir_intrinsic intrinsic =
        sf_choose_between(writer->choices, SF_IR_CONTROL_BARRIER, SF_IR_INTRINSIC_COUNT - 1);
    bool graphical = intrinsic >= SF_IR_UNREACHABLE && intrinsic < SF_IR_ELECT && intrinsic != SF_IR_READ_CLOCK;

    if (writer->shader->stage == SF_IR_COMPUTE)
        return graphical ? SF_IR_CONTROL_BARRIER : intrinsic;
    return sf_chance(writer->choices, 50) ? sf_choose_between(writer->choices, SF_IR_UNREACHABLE, SF_IR_END_PRIMITIVE)
                                          : intrinsic;
}

enum action { ALU, TO_REGISTER, OUTPUT, INTRINSIC, SPECIAL, TEX, CALL, UNDEF };

static const struct recipe {
    enum action action;
    unsigned weight;
    uint32_t feature;
    enum sf_ir_intrinsic first, last;
} recipes[] = {
    /* clang-format off */
    {ALU,         48},
    {OUTPUT,       8},
    {INTRINSIC,    6, 0,                    SF_IR_LOAD_UBO,    SF_IR_STORE_SSBO},
    {INTRINSIC,    2, 0,                    SF_IR_BUFFER_SIZE, SF_IR_LOAD_PUSH_CONSTANT},
    {INTRINSIC,   12, SF_IR_WITH_VARIABLES, SF_IR_LOAD_VAR,    SF_IR_STORE_VAR},
    {INTRINSIC,    1, SF_IR_WITH_VARIABLES, SF_IR_COPY_VAR,    SF_IR_COPY_VAR},
    {INTRINSIC,    1, SF_IR_WITH_ATOMICS | SF_IR_WITH_VARIABLES, SF_IR_VAR_ATOMIC, SF_IR_VAR_ATOMIC},
    {INTRINSIC,    2, SF_IR_WITH_ATOMICS,   SF_IR_SSBO_ATOMIC, SF_IR_SSBO_ATOMIC},
    {INTRINSIC,    1, SF_IR_WITH_GRAPHICS,  SF_IR_LOAD_GLOBAL, SF_IR_SET_MESH_OUTPUTS},
    {INTRINSIC,    2, SF_IR_WITH_IMAGES,    SF_IR_IMAGE_LOAD,  SF_IR_IMAGE_SAMPLES},
    {TEX,          2, SF_IR_WITH_IMAGES},
    {SPECIAL,      4, SF_IR_WITH_SPECIAL_INTRINSICS},
    {TO_REGISTER,  8, SF_IR_WITH_REGISTERS},
    {CALL,         3, SF_IR_WITH_CALLS},
    {UNDEF,        1, SF_IR_WITH_UNDEF},
    /* clang-format on */
};

/* A recipe whose feature is off gives way to the first. */
static const struct recipe *choose_recipe(struct sf_ir_writer *writer)
{
    const struct recipe *recipe = &SF_PICK_WEIGHTED(writer->choices, recipes);

    return recipe->feature & ~writer->features || (recipe->action == CALL && !writer->callable) ? recipes : recipe;
}

void sf_ir_write_instruction(struct sf_ir_writer *writer)
{
    const struct recipe *recipe = choose_recipe(writer);
    struct sf_ir_instr *instr = NULL;
    unsigned size = sf_ir_choose_size(writer, false);

    switch (recipe->action) {
    case ALU:
        instr = sf_ir_write_alu(writer, choose_op(writer));
        break;
    case TO_REGISTER:
        write_to_register(writer);
        break;
    case OUTPUT:
        sf_ir_write_output(writer, sf_ir_some_value(writer, sf_ir_choose_components(writer), size));
        break;
    case INTRINSIC:
        instr = sf_ir_write_intrinsic(writer, sf_choose_between(writer->choices, recipe->first, recipe->last));
        break;
    case SPECIAL:
        instr = sf_ir_write_intrinsic(writer, choose_special(writer));
        break;
    case TEX:
        instr = sf_ir_write_tex(writer);
        break;
    case CALL:
        sf_ir_write_call(writer, writer->shader->functions.data[sf_choose(writer->choices, writer->callable)]);
        break;
    case UNDEF:
        instr = sf_ir_build_undef(&writer->builder, sf_ir_choose_components(writer), size)->parent;
        break;
    }
    if (instr && instr->dest_kind == SF_IR_DEST_SSA)
        sf_ir_keep(writer, &instr->value);
    else
        writer->statements += recipe->action != TO_REGISTER;
}
