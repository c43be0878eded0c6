/* Follows which input a value came from, and suggests inputs that would take a comparison the other ways. The guess is
 * that the value moves with its input, which holds for copies, offsets and masks, and does no harm elsewhere. */
#include <math.h>

#include "core/base/floats.h"
#include "core/ir/interpret/machine.h"

/* An origin packs a buffer's number, the logarithm of a size, and an offset. */
enum { OFFSET_BITS = 20, SIZE_BITS = 2, MOST_BUFFERS = 1023, MOST_LEADS = 4096 };

uint32_t sf_ir_origin_of(const struct sf_ir_machine *machine, const struct sf_ir_location *location)
{
    uint32_t buffer = (uint32_t)(location->bound - machine->buffers);
    enum sf_buffer_kind kind = location->bound->buffer->kind;
    /* Built-ins have meanings, and texels formats, that other values would break. */
    bool is_fixed = kind == SF_BUFFER_IMAGE || kind == SF_BUFFER_OUTPUT ||
                    (kind == SF_BUFFER_INPUT && location->bound->buffer->set == SF_SLOT_BUILT_IN);

    if (is_fixed || buffer >= MOST_BUFFERS || location->offset >> OFFSET_BITS)
        return 0;
    return ((buffer + 1) << SIZE_BITS | (uint32_t)__builtin_ctz(location->size)) << OFFSET_BITS | location->offset;
}

/* Operations whose result changes its nature where the operands meet. */
static bool turns(enum sf_ir_op op)
{
    return (op >= SF_IR_OP_IDIV && op <= SF_IR_OP_UMAX && op != SF_IR_OP_UMUL_HIGH) ||
           (op >= SF_IR_OP_IEQ && op <= SF_IR_OP_UGE) || (op >= SF_IR_OP_FEQ && op <= SF_IR_OP_FNEU) ||
           (op >= SF_IR_OP_FMIN && op <= SF_IR_OP_FNMAX);
}

struct meeting {
    const struct sf_ir_scalar *moved, *target;
    unsigned type, size;
};

/* -1, 0 or 1. */
static int order_of(const struct meeting *meeting)
{
    uint64_t moved = meeting->moved->bits, target = meeting->target->bits;

    if (meeting->type == SF_IR_FLOAT) {
        double difference = sf_float_value(moved, meeting->size) - sf_float_value(target, meeting->size);

        return (difference > 0) - (difference < 0);
    }
    if (meeting->type == SF_IR_INT)
        return (sf_sign_extend(moved, meeting->size) > sf_sign_extend(target, meeting->size)) -
               (sf_sign_extend(moved, meeting->size) < sf_sign_extend(target, meeting->size));
    return (moved > target) - (moved < target);
}

static uint64_t input_for(const struct meeting *meeting, uint64_t input, unsigned input_size, int order)
{
    if (meeting->type != SF_IR_FLOAT)
        return (input + meeting->target->bits - meeting->moved->bits + (uint64_t)order) & sf_bit_mask(input_size);

    double target = sf_float_value(meeting->target->bits, meeting->size);
    double step = target - sf_float_value(meeting->moved->bits, meeting->size) + order * (fabs(target) / 8 + 0.125);

    return input_size == meeting->size ? sf_float_bits(sf_float_value(input, input_size) + step, input_size) : input;
}

static void suggest(struct sf_ir_machine *machine, const struct meeting *meeting, uint64_t site)
{
    struct sf_leads *leads = machine->options.leads;
    uint32_t origin = meeting->moved->origin;
    struct sf_lead lead = {.launch = leads->launch,
                           .buffer = (origin >> OFFSET_BITS >> SIZE_BITS) - 1,
                           .offset = origin & (uint32_t)sf_bit_mask(OFFSET_BITS),
                           .size = 1u << (origin >> OFFSET_BITS & sf_bit_mask(SIZE_BITS))};
    /* Goals are a site's four neighbours: less, equal, greater, and that leads were made for it. */
    uint64_t equal = sf_mix(site) * 4 + 1;

    sf_map_add(leads->arena, &leads->seen, equal + (uint64_t)order_of(meeting));
    if (!sf_map_add(leads->arena, &leads->seen, equal + 2))
        return;

    uint64_t input = sf_buffer_get(machine->buffers[lead.buffer].initial, lead.offset, lead.size);

    for (int order = -1; order <= 1 && leads->queue.count < MOST_LEADS; order++) {
        lead.goal = equal + (uint64_t)order;
        lead.bits = input_for(meeting, input, lead.size * 8, order);
        if (lead.bits != input)
            sf_vec_push(leads->arena, &leads->queue, lead);
    }
}

void sf_ir_note_leads(struct sf_ir_machine *machine, const struct sf_ir_command *command,
                      const struct sf_ir_vector *sources, struct sf_ir_vector *result)
{
    const struct sf_ir_operation *operation = &command->alu.operation;
    const struct sf_ir_op_info *info = &sf_ir_ops[operation->op];
    uint64_t site = sf_pair(machine->options.leads->program, (uint32_t)(command - machine->executable->code.data));

    /* A move carries the origin along by itself. */
    if (operation->op <= SF_IR_OP_BCSEL)
        return;
    for (unsigned i = 0; i < (info->result_components ? info->result_components : command->count); i++) {
        unsigned from = info->source_components ? 0 : i, side = info->source_count > 1 && !sources[0].at[from].origin;
        struct meeting meeting = {&sources[side].at[from], &sources[!side].at[from],
                                  info->source_types[0] & SF_IR_BASE_MASK, operation->bit_size};

        result->at[i].origin = meeting.moved->origin;
        if (meeting.moved->origin && turns(operation->op))
            suggest(machine, &meeting, site * SF_IR_MAX_COMPONENTS + i);
    }
}
