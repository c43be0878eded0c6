/* Faults in an instruction or its operands. Each writes a random victim at the cursor and spoils one thing about it.
 * Nothing uses the victim's result, so that the fault does not spread. */
#include "fuzzers/generate/ir/writer.h"

/* An operation whose table row passes `fits`. */
static struct sf_ir_instr *alu_where(struct sf_ir_writer *writer, bool (*fits)(const struct sf_ir_op_info *info))
{
    unsigned op = sf_choose(writer->choices, SF_IR_OP_COUNT);

    while (fits && !fits(&sf_ir_ops[op]))
        op = (op + 1) % SF_IR_OP_COUNT;
    return sf_ir_write_alu(writer, op);
}

static bool reads_floats(const struct sf_ir_op_info *info)
{
    return info->source_types[0] == SF_IR_FLOAT;
}

static bool gives_floats(const struct sf_ir_op_info *info)
{
    return info->result_type == SF_IR_FLOAT;
}

static bool gives_no_floats(const struct sf_ir_op_info *info)
{
    return (info->result_type & SF_IR_BASE_MASK) != SF_IR_FLOAT;
}

static bool ends_sized(const struct sf_ir_op_info *info)
{
    return info->source_types[info->source_count - 1] & SF_IR_SIZE_MASK;
}

static bool gives_sized(const struct sf_ir_op_info *info)
{
    return info->result_type & SF_IR_SIZE_MASK;
}

static bool gives_unsized(const struct sf_ir_op_info *info)
{
    return !gives_sized(info);
}

static bool gives_few_components(const struct sf_ir_op_info *info)
{
    return info->result_components && info->result_components < SF_IR_MAX_COMPONENTS;
}

/* One that a float may have. */
static unsigned other_size(unsigned size)
{
    return size == 32 ? 64 : 32;
}

/* A new value for a source, defined just before its instruction. */
static void reshape(struct sf_ir_writer *writer, struct sf_ir_instr *instr, uint32_t source, unsigned components,
                    unsigned size)
{
    struct sf_ir_src *src = &instr->srcs[source];

    writer->builder.cursor.before = instr;
    *src = (struct sf_ir_src){sf_ir_write_const(writer, components, size, false), .role = src->role};
}

static bool plant_in_alu(struct sf_ir_writer *writer, enum sf_ir_rule rule)
{
    struct sf_ir_instr *instr;

    switch (rule) {
    case SF_IR_RULE_ALU_SWIZZLE_RANGE:
        instr = alu_where(writer, NULL);
        instr->srcs[0].swizzle[sf_choose(writer->choices, SF_IR_MAX_COMPONENTS)] = 4 + instr->op % 6;
        return true;
    case SF_IR_RULE_ALU_SWIZZLE_COMPONENT:
        instr = alu_where(writer, NULL);
        reshape(writer, instr, 0, sf_choose_between(writer->choices, 1, 3), sf_ir_src_bit_size(instr->srcs));
        instr->srcs[0].swizzle[0] = instr->srcs[0].ssa->components;
        return true;
    case SF_IR_RULE_ALU_SOURCE_FLOAT_SIZE:
        reshape(writer, alu_where(writer, reads_floats), 0, 1, 8);
        return true;
    case SF_IR_RULE_ALU_SOURCE_SIZE:
        instr = alu_where(writer, ends_sized);
        reshape(writer, instr, instr->src_count - 1, 1,
                other_size(sf_ir_src_bit_size(&instr->srcs[instr->src_count - 1])));
        return true;
    case SF_IR_RULE_ALU_UNSIZED_MATCH:
    case SF_IR_RULE_ALU_RESULT_SIZE:
        instr = alu_where(writer, rule == SF_IR_RULE_ALU_RESULT_SIZE ? gives_sized : gives_unsized);
        instr->value.bit_size = other_size(instr->value.bit_size);
        return true;
    case SF_IR_RULE_ALU_WRITE_MASK:
        instr = alu_where(writer, NULL);
        instr->write_mask |= 1u << instr->value.components;
        return true;
    case SF_IR_RULE_ALU_RESULT_COMPONENTS:
        instr = alu_where(writer, gives_few_components);
        instr->write_mask |= 1u << instr->value.components++;
        return true;
    case SF_IR_RULE_ALU_SATURATE:
        alu_where(writer, gives_no_floats)->flags |= SF_IR_SATURATE;
        return true;
    case SF_IR_RULE_ALU_RESULT_FLOAT_SIZE:
        alu_where(writer, gives_floats)->value.bit_size = 8;
        return true;
    default:
        return false;
    }
}

static struct sf_ir_instr *alu_reading_value(struct sf_ir_writer *writer)
{
    struct sf_ir_instr *instr = alu_where(writer, NULL);

    if (!instr->srcs[0].ssa)
        reshape(writer, instr, 0, 1, sf_ir_src_bit_size(instr->srcs));
    return instr;
}

/* Moves the definition of a new first source to after the instruction, to another function, or out of the shader. */
static void misplace_source(struct sf_ir_writer *writer, enum sf_ir_rule rule)
{
    struct sf_ir_instr *instr = alu_where(writer, NULL);

    reshape(writer, instr, 0, 1, sf_ir_src_bit_size(instr->srcs));

    struct sf_ir_instr *definition = instr->previous;

    sf_ir_instr_remove(definition);
    if (rule == SF_IR_RULE_SSA_FOREIGN) {
        sf_ir_instr_insert(sf_ir_function_create(writer->shader, NULL, NULL)->body->nodes.first, NULL, definition);
    } else if (rule == SF_IR_RULE_SSA_DOMINANCE && sf_chance(writer->choices, 50)) {
        sf_ir_instr_insert(instr->block, instr->next, definition);
    } else if (rule == SF_IR_RULE_SSA_DOMINANCE) {
        /* In a function of its own, because nothing is asked of code that cannot be reached. */
        struct sf_ir_builder other =
            sf_ir_builder_for(writer->shader, sf_ir_function_create(writer->shader, NULL, NULL));
        struct sf_ir_node *branch = sf_ir_begin_if(&other, sf_ir_build_int(&other, 32, 0));

        sf_ir_build(&other, definition);
        sf_ir_end(&other, branch);
        SF_IR_BUILD(&other, MOV, &definition->value);
        sf_ir_instr_remove(instr);
    }
}

static bool plant_in_value(struct sf_ir_writer *writer, enum sf_ir_rule rule)
{
    static const uint8_t bad_sizes[] = {0, 1, 24, 128}, bad_counts[] = {0, 5, 8, 16};
    struct sf_ir_instr *instr;

    switch (rule) {
    case SF_IR_RULE_SRC_MISSING:
        alu_where(writer, NULL)->srcs[0] = sf_ir_ssa_src(NULL);
        return true;
    case SF_IR_RULE_SRC_PARENT:
        alu_where(writer, NULL)->srcs[0].damage = SF_IR_DAMAGE_PARENT;
        return true;
    case SF_IR_RULE_SSA_INDEX_RANGE:
        alu_where(writer, NULL);
        writer->shader->value_limit--;
        return true;
    case SF_IR_RULE_SSA_INDEX_UNIQUE:
        instr = alu_where(writer, NULL);
        alu_where(writer, NULL)->value.index = instr->value.index;
        return true;
    case SF_IR_RULE_SSA_PARENT:
        alu_where(writer, NULL)->value.damage = SF_IR_DAMAGE_PARENT;
        return true;
    case SF_IR_RULE_SSA_COMPONENTS:
        instr = alu_where(writer, NULL);
        instr->value.components = SF_PICK(writer->choices, bad_counts);
        return true;
    case SF_IR_RULE_SSA_BIT_SIZE:
        instr = alu_where(writer, NULL);
        instr->value.bit_size = SF_PICK(writer->choices, bad_sizes);
        return true;
    case SF_IR_RULE_SSA_UNDEFINED:
    case SF_IR_RULE_SSA_FOREIGN:
    case SF_IR_RULE_SSA_DOMINANCE:
        misplace_source(writer, rule);
        return true;
    case SF_IR_RULE_SSA_USE_LIST:
        instr = alu_reading_value(writer);
        if (sf_chance(writer->choices, 50))
            instr->srcs[0].damage = SF_IR_DAMAGE_UNLISTED;
        else
            instr->srcs[0].ssa->damage = SF_IR_DAMAGE_STALE_USE;
        return true;
    default:
        return false;
    }
}

static void repeat_first_source(struct sf_ir_writer *writer, struct sf_ir_instr *instr)
{
    SF_VEC(struct sf_ir_src) srcs = {instr->srcs, instr->src_count, instr->src_count};

    sf_vec_push(writer->shader->arena, &srcs, instr->srcs[0]);
    instr->srcs = srcs.data;
    instr->src_count = srcs.count;
}

static bool plant_in_instr(struct sf_ir_writer *writer, enum sf_ir_rule rule)
{
    struct sf_ir_instr *instr;

    switch (rule) {
    case SF_IR_RULE_INSTR_KIND:
    case SF_IR_RULE_INSTR_BLOCK:
        alu_where(writer, NULL)->damage = rule == SF_IR_RULE_INSTR_KIND ? SF_IR_DAMAGE_KIND : SF_IR_DAMAGE_PARENT;
        return true;
    case SF_IR_RULE_INSTR_OPCODE:
        instr = sf_chance(writer->choices, 50) ? alu_where(writer, NULL) : sf_ir_write_tex(writer);
        instr->op += 1000;
        return true;
    case SF_IR_RULE_INSTR_OPERAND_COUNT:
        alu_where(writer, NULL)->src_count--;
        return true;
    case SF_IR_RULE_INSTR_DESTINATION:
        alu_where(writer, NULL)->dest_kind = SF_IR_DEST_NONE;
        return true;
    case SF_IR_RULE_TEX_DUPLICATE_SOURCE:
        instr = sf_ir_write_tex(writer);
        repeat_first_source(writer, instr);
        return true;
    case SF_IR_RULE_TEX_MISSING_SOURCE:
        instr = sf_ir_write_tex(writer);
        instr->op = SF_IR_TEX_SAMPLE_GRAD;
        instr->src_count = 1;
        return true;
    case SF_IR_RULE_TEX_DEREF_TYPE:
    case SF_IR_RULE_INTRINSIC_IMAGE:
        instr = rule == SF_IR_RULE_TEX_DEREF_TYPE ? sf_ir_write_tex(writer)
                                                  : sf_ir_write_intrinsic(writer, SF_IR_IMAGE_LOAD);
        instr->derefs[0] = sf_ir_deref_variable(sf_ir_variable_create(writer->shader, NULL, SF_IR_MODE_UNIFORM,
                                                                      sf_ir_sampler_type(&writer->shader->types)));
        return true;
    default:
        return false;
    }
}

static struct sf_ir_instr *buffer_load(struct sf_ir_writer *writer)
{
    return sf_ir_write_intrinsic(writer, sf_choose_between(writer->choices, SF_IR_LOAD_UBO, SF_IR_LOAD_SSBO));
}

static struct sf_ir_instr *some_store(struct sf_ir_writer *writer)
{
    return sf_ir_write_intrinsic(writer, sf_chance(writer->choices, 50) ? SF_IR_STORE_VAR : SF_IR_STORE_SSBO);
}

static struct sf_ir_deref new_global(struct sf_ir_writer *writer, enum sf_ir_mode mode, const struct sf_ir_type *type)
{
    return sf_ir_deref_variable(sf_ir_variable_create(writer->shader, NULL, mode, type));
}

static const struct sf_ir_type *array_of(struct sf_ir_writer *writer, const struct sf_ir_deref *deref)
{
    return sf_ir_array_type(&writer->shader->types, sf_ir_deref_type(deref), 2);
}

static bool plant_in_intrinsic(struct sf_ir_writer *writer, enum sf_ir_rule rule)
{
    static const enum sf_ir_mode read_only[] = {SF_IR_MODE_INPUT, SF_IR_MODE_UNIFORM, SF_IR_MODE_STORAGE,
                                                SF_IR_MODE_SYSTEM};
    struct sf_ir_instr *instr;

    switch (rule) {
    case SF_IR_RULE_INTRINSIC_COMPONENT_COUNT:
        instr = buffer_load(writer);
        instr->components = sf_chance(writer->choices, 50) ? 0 : 5;
        return true;
    case SF_IR_RULE_INTRINSIC_SOURCE_COMPONENTS:
        instr = sf_ir_write_intrinsic(writer, SF_IR_STORE_SSBO);
        instr->components = SF_MAX(instr->components, 2);
        reshape(writer, instr, 2, instr->components - 1, sf_ir_src_bit_size(&instr->srcs[2]));
        return true;
    case SF_IR_RULE_INTRINSIC_RESULT_COMPONENTS:
        instr = buffer_load(writer);
        instr->components = SF_MAX(instr->components, 2);
        instr->value.components = instr->components - 1;
        return true;
    case SF_IR_RULE_INTRINSIC_BIT_SIZE:
        instr = sf_ir_write_intrinsic(writer, SF_IR_LOAD_VAR);
        instr->value.bit_size = other_size(instr->value.bit_size);
        return true;
    case SF_IR_RULE_INTRINSIC_VARIABLE_TYPE:
    case SF_IR_RULE_INTRINSIC_COPY_TYPE:
        instr = sf_ir_write_intrinsic(writer, rule == SF_IR_RULE_INTRINSIC_COPY_TYPE ? SF_IR_COPY_VAR
                                                                                     : sf_choose(writer->choices, 2));
        instr->derefs[0] = new_global(writer, SF_IR_MODE_PRIVATE, array_of(writer, instr->derefs));
        return true;
    case SF_IR_RULE_INTRINSIC_VARIABLE_COMPONENTS:
        instr = sf_ir_write_intrinsic(writer, SF_IR_LOAD_VAR);
        instr->components = instr->value.components = instr->components % SF_IR_MAX_COMPONENTS + 1;
        return true;
    case SF_IR_RULE_INTRINSIC_READ_ONLY:
        instr = sf_ir_write_intrinsic(writer, sf_choose_between(writer->choices, SF_IR_STORE_VAR, SF_IR_VAR_ATOMIC));
        instr->derefs[0] = new_global(writer, SF_PICK(writer->choices, read_only), sf_ir_deref_type(instr->derefs));
        return true;
    case SF_IR_RULE_INTRINSIC_WRITE_MASK:
        instr = some_store(writer);
        instr->indices[SF_IR_INDEX_WRITE_MASK] |= 1u << instr->components;
        return true;
    case SF_IR_RULE_INTRINSIC_OPERATION:
        instr = sf_ir_write_intrinsic(writer, sf_chance(writer->choices, 50) ? SF_IR_REDUCE : SF_IR_SSBO_ATOMIC);
        instr->indices[SF_IR_INDEX_COMBINE] = SF_IR_OP_ILT;
        instr->indices[SF_IR_INDEX_ATOMIC] = SF_IR_ATOMIC_COUNT;
        return true;
    default:
        return false;
    }
}

/* A load of an element of a member of a new variable. */
static struct sf_ir_deref *two_step_load(struct sf_ir_writer *writer)
{
    struct sf_ir_deref *deref = sf_ir_write_intrinsic(writer, SF_IR_LOAD_VAR)->derefs;
    const struct sf_ir_type *array = array_of(writer, deref);

    *deref = new_global(writer, SF_IR_MODE_PRIVATE, sf_ir_struct_type(&writer->shader->types, &array, 1));
    *deref = sf_ir_deref_element(writer->shader, sf_ir_deref_member(writer->shader, *deref, 0), 1, NULL);
    return deref;
}

static bool plant_in_deref(struct sf_ir_writer *writer, enum sf_ir_rule rule)
{
    if (rule < SF_IR_RULE_VARIABLE_UNDECLARED || rule > SF_IR_RULE_DEREF_MEMBER_TYPE)
        return false;

    struct sf_ir_deref *deref = two_step_load(writer);
    struct sf_ir_shader *shader = writer->shader;

    if (rule == SF_IR_RULE_VARIABLE_UNDECLARED)
        shader->variables.count--;
    else if (rule == SF_IR_RULE_VARIABLE_FOREIGN)
        deref->variable = sf_ir_variable_create(shader, sf_ir_function_create(shader, NULL, NULL)->body,
                                                SF_IR_MODE_LOCAL, deref->root_type);
    else if (rule == SF_IR_RULE_DEREF_VARIABLE)
        deref->variable = NULL;
    else if (rule == SF_IR_RULE_DEREF_PARENT)
        deref->damage = SF_IR_DAMAGE_PARENT;
    else if (rule == SF_IR_RULE_DEREF_KIND)
        deref->steps[sf_choose(writer->choices, 2)].damage = SF_IR_DAMAGE_KIND;
    else if (rule == SF_IR_RULE_DEREF_ROOT_TYPE)
        deref->variable->type = deref->steps[0].type;
    else if (rule == SF_IR_RULE_DEREF_ELEMENT_TYPE)
        deref->steps[1].type = deref->root_type;
    else
        deref->steps[0].index = sf_choose_between(writer->choices, 1, 3);
    return true;
}

bool sf_ir_plant_instruction_fault(struct sf_ir_writer *writer, enum sf_ir_rule rule)
{
    return plant_in_alu(writer, rule) || plant_in_value(writer, rule) || plant_in_instr(writer, rule) ||
           plant_in_intrinsic(writer, rule) || plant_in_deref(writer, rule);
}
