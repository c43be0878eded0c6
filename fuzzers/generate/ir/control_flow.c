/* Writes runs of code with ifs, counted loops, early exits and the phis that they need. */
#include "fuzzers/generate/ir/writer.h"

enum { MAX_DEPTH = 4, MAX_PHIS = 3, MAX_TRIPS = 5 };

static void write_jump(struct sf_ir_writer *writer, enum sf_ir_jump jump)
{
    if (jump != SF_IR_RETURN) {
        sf_ir_node_vec *blocks = jump == SF_IR_BREAK ? &writer->loop->breaks : &writer->loop->continues;

        sf_vec_push(writer->shader->arena, blocks, writer->builder.cursor.block);
    }
    sf_ir_build_jump(&writer->builder, jump);
    writer->statements++;
}

/* Phis are made before their sources, to fix their shapes. */
static unsigned write_phis(struct sf_ir_writer *writer, struct sf_ir_node *block, struct sf_ir_instr *phis[MAX_PHIS])
{
    unsigned count = sf_choose(writer->choices, MAX_PHIS + 1);

    for (unsigned i = 0; i < count; i++) {
        unsigned size = sf_ir_choose_size(writer, false);

        phis[i] = sf_ir_build_phi(&writer->builder, block, sf_ir_choose_components(writer), size);
    }
    return count;
}

static struct sf_ir_value *value_for(struct sf_ir_writer *writer, const struct sf_ir_instr *phi)
{
    return sf_ir_some_value(writer, phi->value.components, phi->value.bit_size);
}

static void write_if(struct sf_ir_writer *writer, uint32_t size)
{
    struct sf_ir_node *branch = sf_ir_begin_if(&writer->builder, sf_ir_some_condition(writer));
    uint32_t outer_values = writer->pool.count;
    /* At most one arm leaves, so that what follows can be reached. */
    unsigned leaving_arm = sf_choose(writer->choices, writer->loop ? 5 : 25);
    struct sf_ir_instr *phis[MAX_PHIS];
    unsigned phi_count = write_phis(writer, branch->next, phis);

    for (unsigned arm = 0; arm < 2; arm++) {
        sf_ir_write_code(writer, sf_choose(writer->choices, size));
        if (arm == leaving_arm)
            write_jump(writer,
                       writer->loop && sf_chance(writer->choices, 90) ? sf_choose(writer->choices, 2) : SF_IR_RETURN);
        for (unsigned i = 0; i < phi_count && arm != leaving_arm; i++)
            sf_ir_phi_add(writer->shader, phis[i], writer->builder.cursor.block, value_for(writer, phis[i]));
        writer->pool.count = outer_values;
        sf_ir_begin_else(&writer->builder, branch);
    }
    sf_ir_end(&writer->builder, branch);
    for (unsigned i = 0; i < phi_count; i++)
        sf_ir_keep(writer, &phis[i]->value);
}

/* Returns the counter's next value. It is worked out at the top, so that a `continue` cannot skip it. */
static struct sf_ir_value *write_loop_test(struct sf_ir_writer *writer, struct sf_ir_value *counter)
{
    struct sf_ir_builder *builder = &writer->builder;
    struct sf_ir_value *next = SF_IR_BUILD(builder, IADD, counter, sf_ir_build_int(builder, 32, 1));
    struct sf_ir_value *trips = sf_ir_build_int(builder, 32, sf_choose_between(writer->choices, 1, MAX_TRIPS));
    struct sf_ir_node *test = sf_ir_begin_if(builder, SF_IR_BUILD(builder, UGE, counter, trips));

    write_jump(writer, SF_IR_BREAK);
    sf_ir_end(builder, test);
    return next;
}

static void add_sources(struct sf_ir_writer *writer, struct sf_ir_instr *phi, const sf_ir_node_vec *blocks,
                        struct sf_ir_value *value)
{
    sf_vec_for (block, blocks)
        sf_ir_phi_add(writer->shader, phi, *block, value);
}

static void write_loop(struct sf_ir_writer *writer, uint32_t size)
{
    struct sf_ir_builder *builder = &writer->builder;
    struct sf_ir_loop_jumps jumps = {0}, *outer_loop = writer->loop;
    struct sf_ir_node *loop = sf_ir_begin_loop(builder), *before = loop->previous, *header = loop->lists[0].first;
    struct sf_ir_instr *counter = sf_ir_build_phi(builder, header, 1, 32), *phis[MAX_PHIS];
    unsigned phi_count = write_phis(writer, header, phis);

    builder->cursor = (struct sf_ir_cursor){before};
    sf_ir_phi_add(writer->shader, counter, before, sf_ir_build_int(builder, 32, 0));
    for (unsigned i = 0; i < phi_count; i++)
        sf_ir_phi_add(writer->shader, phis[i], before, value_for(writer, phis[i]));

    uint32_t outer_values = writer->pool.count;

    builder->cursor = (struct sf_ir_cursor){header};
    writer->loop = &jumps;
    for (unsigned i = 0; i < phi_count; i++)
        sf_ir_keep(writer, &phis[i]->value);

    struct sf_ir_value *next = write_loop_test(writer, sf_ir_keep(writer, &counter->value));

    sf_ir_write_code(writer, size);
    for (unsigned i = 0; i < phi_count; i++) {
        sf_ir_phi_add(writer->shader, phis[i], builder->cursor.block, value_for(writer, phis[i]));
        add_sources(writer, phis[i], &jumps.continues, &phis[i]->value);
    }
    sf_ir_phi_add(writer->shader, counter, builder->cursor.block, next);
    add_sources(writer, counter, &jumps.continues, next);

    /* The header's phis dominate what follows, and the counter also leaves through a phi of its own. */
    struct sf_ir_instr *last_count = sf_ir_build_phi(builder, loop->next, 1, 32);

    add_sources(writer, last_count, &jumps.breaks, &counter->value);
    writer->loop = outer_loop;
    writer->pool.count = outer_values + phi_count;
    sf_ir_keep(writer, &last_count->value);
    sf_ir_end(builder, loop);
}

void sf_ir_write_code(struct sf_ir_writer *writer, uint32_t size)
{
    uint64_t end = (uint64_t)sf_ir_written(writer) + size;

    writer->depth++;
    while (sf_ir_written(writer) < end) {
        uint32_t left = (uint32_t)(end - sf_ir_written(writer)), roll = sf_choose(writer->choices, 100);
        bool may_nest = writer->depth <= MAX_DEPTH && left >= 4;

        if (may_nest && roll < 12 && writer->features & SF_IR_WITH_IFS)
            write_if(writer, SF_MIN(left / 2, 40));
        else if (may_nest && roll >= 95 && writer->features & SF_IR_WITH_LOOPS)
            write_loop(writer, sf_choose(writer->choices, SF_MIN(left, 80)));
        else
            sf_ir_write_instruction(writer);
    }
    writer->depth--;
}
