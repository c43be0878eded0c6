/* Operations across the lanes of a subgroup or a quad. The value of a lane that takes no part is undefined. */
#include <math.h>

#include "core/base/floats.h"
#include "core/ir/interpret/machine.h"
#include "core/spirv/grammar.h"

enum { BALLOT_WORDS = 4 };

struct subgroup {
    struct sf_ir_machine *machine;
    const struct sf_ir_command *command;
    struct sf_ir_invocation *const *lanes;
    uint32_t size, first; /* the lowest lane that takes part */
};

static struct sf_ir_scalar operand(const struct subgroup *subgroup, uint64_t lane, unsigned source, unsigned component)
{
    const struct sf_ir_command *command = subgroup->command;

    if (lane >= subgroup->size || !subgroup->lanes[lane])
        return SF_IR_UNDEFINED_SCALAR;
    return sf_ir_consume(subgroup->machine, subgroup->lanes[lane]->cells[command->sources[source] + component],
                         sf_ir_src_bit_size(&command->instr->srcs[source]), false);
}

static struct sf_ir_scalar boolean(bool value)
{
    return (struct sf_ir_scalar){value ? UINT32_MAX : 0};
}

/* A result that depends on an operand which is not promised. */
static struct sf_ir_scalar spoiled_by(struct sf_ir_scalar cause)
{
    return (struct sf_ir_scalar){.open = UINT64_MAX, .undefined = cause.undefined};
}

static struct sf_ir_scalar identity_of(enum sf_ir_op op, unsigned size)
{
    /* clang-format off */
    switch (op) {
    case SF_IR_OP_IMUL: return (struct sf_ir_scalar){1};
    case SF_IR_OP_IAND:
    case SF_IR_OP_UMIN: return (struct sf_ir_scalar){sf_bit_mask(size)};
    case SF_IR_OP_IMIN: return (struct sf_ir_scalar){sf_bit_mask(size - 1)};
    case SF_IR_OP_IMAX: return (struct sf_ir_scalar){(uint64_t)1 << (size - 1)};
    case SF_IR_OP_FMUL: return (struct sf_ir_scalar){sf_float_bits(1, size)};
    case SF_IR_OP_FMIN: return (struct sf_ir_scalar){sf_float_bits(INFINITY, size)};
    case SF_IR_OP_FMAX: return (struct sf_ir_scalar){sf_float_bits(-INFINITY, size)};
    default:            return (struct sf_ir_scalar){0};
    }
    /* clang-format on */
}

/* The lanes that a group operation covers for one lane: from `first` up to, but not including, `end`. */
static void find_span(const struct subgroup *subgroup, uint32_t lane, uint32_t *first, uint32_t *end)
{
    const uint32_t *indices = subgroup->command->instr->indices;
    uint32_t cluster = SF_MAX(indices[SF_IR_INDEX_CLUSTER], 1);

    *first = 0;
    *end = subgroup->size;
    if (indices[SF_IR_INDEX_SCAN] == SPV_GROUP_OPERATION_CLUSTERED_REDUCE) {
        *first = lane / cluster * cluster;
        *end = (uint32_t)SF_MIN((uint64_t)*first + cluster, subgroup->size);
    } else if (indices[SF_IR_INDEX_SCAN] != SPV_GROUP_OPERATION_REDUCE) {
        *end = lane + (indices[SF_IR_INDEX_SCAN] == SPV_GROUP_OPERATION_INCLUSIVE_SCAN);
    }
}

static struct sf_ir_scalar combine(const struct subgroup *subgroup, enum sf_ir_op op, unsigned component,
                                   uint32_t first, uint32_t end)
{
    unsigned size = subgroup->command->bit_size, count = 0;
    bool is_float = (sf_ir_ops[op].result_type & SF_IR_BASE_MASK) == SF_IR_FLOAT;

    if (is_float && size == 8)
        return SF_IR_OPEN_SCALAR;

    struct sf_ir_scalar total = identity_of(op, size);

    for (uint32_t lane = first; lane < end; lane++) {
        if (subgroup->lanes[lane])
            total = count++ ? sf_ir_apply(op, size, total, operand(subgroup, lane, 0, component))
                            : operand(subgroup, lane, 0, component);
    }
    /* A lone value may still be combined with the identity, which flushes a denormal as a product with 1 does. */
    if (is_float && count == 1)
        total = sf_ir_apply(SF_IR_OP_FMUL, size, total, identity_of(SF_IR_OP_FMUL, size));
    sf_ir_spend(subgroup->machine, count / 2);
    return total;
}

static struct sf_ir_scalar all_equal(const struct subgroup *subgroup, enum sf_ir_op equal)
{
    const struct sf_ir_instr *instr = subgroup->command->instr;
    unsigned size = sf_ir_src_bit_size(&instr->srcs[0]);
    struct sf_ir_scalar all = boolean(true);

    if (equal == SF_IR_OP_FEQ && size == 8)
        return SF_IR_OPEN_SCALAR;
    for (uint32_t lane = subgroup->first; lane < subgroup->size; lane++)
        for (unsigned i = 0; subgroup->lanes[lane] && i < instr->components; i++)
            all = sf_ir_apply(
                SF_IR_OP_IAND, 32, all,
                sf_ir_apply(equal, size, operand(subgroup, subgroup->first, 0, i), operand(subgroup, lane, 0, i)));
    return all;
}

static struct sf_ir_scalar ballot(const struct subgroup *subgroup, unsigned word)
{
    struct sf_ir_scalar bits = {0};

    for (uint32_t lane = 32 * word; lane < SF_MIN(32 * word + 32, subgroup->size); lane++) {
        struct sf_ir_scalar vote = subgroup->lanes[lane] ? operand(subgroup, lane, 0, 0) : boolean(false);

        bits.bits |= (uint64_t)(vote.bits != 0) << lane % 32;
        bits.open |= (uint64_t)(vote.open != 0) << lane % 32;
        bits.undefined |= vote.undefined;
    }
    return bits;
}

/* Counts, finds or picks among the bits of a lane's own ballot that lie within the subgroup. */
static struct sf_ir_scalar read_ballot(const struct subgroup *subgroup, uint32_t lane)
{
    enum sf_ir_intrinsic op = subgroup->command->instr->op;
    uint32_t first = 0, end = subgroup->size, count = 0, lowest = 0, highest = 0;

    if (op == SF_IR_BALLOT_COUNT)
        find_span(subgroup, lane, &first, &end);
    if (op == SF_IR_INVERSE_BALLOT || op == SF_IR_BALLOT_BIT) {
        struct sf_ir_scalar index =
            op == SF_IR_BALLOT_BIT ? operand(subgroup, lane, 1, 0) : (struct sf_ir_scalar){lane};

        if (index.open || index.bits >= subgroup->size)
            return index.open ? spoiled_by(SF_IR_UNDEFINED_SCALAR) : SF_IR_UNDEFINED_SCALAR;
        first = (uint32_t)index.bits;
        end = first + 1;
    }
    for (uint32_t bit = first; bit < end; bit++) {
        struct sf_ir_scalar word = operand(subgroup, lane, 0, bit / 32);

        if (word.open >> bit % 32 & 1)
            return spoiled_by(word);
        if (word.bits >> bit % 32 & 1) {
            lowest = count++ ? lowest : bit;
            highest = bit;
        }
    }
    if (op == SF_IR_BALLOT_FIND_LSB || op == SF_IR_BALLOT_FIND_MSB)
        return count ? (struct sf_ir_scalar){op == SF_IR_BALLOT_FIND_LSB ? lowest : highest} : SF_IR_UNDEFINED_SCALAR;
    return op == SF_IR_BALLOT_COUNT ? (struct sf_ir_scalar){count} : boolean(count);
}

static uint64_t lane_to_read(const struct subgroup *subgroup, uint32_t lane, uint64_t argument)
{
    const struct sf_ir_instr *instr = subgroup->command->instr;
    uint32_t cluster = instr->indices[SF_IR_INDEX_CLUSTER] ? instr->indices[SF_IR_INDEX_CLUSTER] : subgroup->size;

    /* clang-format off */
    switch (instr->op) {
    case SF_IR_SHUFFLE_XOR:    return lane ^ argument;
    case SF_IR_SHUFFLE_UP:     return argument > lane ? UINT64_MAX : lane - argument;
    case SF_IR_SHUFFLE_DOWN:   return argument > UINT32_MAX ? UINT64_MAX : lane + argument;
    case SF_IR_ROTATE:         return lane / cluster * cluster + (lane + argument) % cluster;
    case SF_IR_QUAD_BROADCAST: return argument < SF_QUAD ? lane / SF_QUAD * SF_QUAD + argument : UINT64_MAX;
    case SF_IR_QUAD_SWAP:      return argument < SF_QUAD - 1 ? lane ^ (argument + 1) : UINT64_MAX;
    default:                   return argument;
    }
    /* clang-format on */
}

/* Some operands must be the same in all lanes, or the behaviour is undefined. */
static void check_uniform_operand(const struct subgroup *subgroup, uint32_t lane)
{
    enum sf_ir_intrinsic op = subgroup->command->instr->op;
    bool is_ballot = op == SF_IR_INVERSE_BALLOT;

    if (!is_ballot && op != SF_IR_READ_INVOCATION && op != SF_IR_QUAD_BROADCAST && op != SF_IR_ROTATE)
        return;
    for (unsigned i = 0; i < (is_ballot ? BALLOT_WORDS : 1); i++)
        if (operand(subgroup, lane, !is_ballot, i).bits != operand(subgroup, subgroup->first, !is_ballot, i).bits)
            sf_ir_stop(subgroup->machine, SF_EXEC_UNDEFINED, "an operand that must be uniform varies over a subgroup");
}

static struct sf_ir_scalar result_for(const struct subgroup *subgroup, uint32_t lane, unsigned component)
{
    const struct sf_ir_instr *instr = subgroup->command->instr;
    struct sf_ir_scalar argument;
    uint32_t first, end;

    switch (instr->op) {
    case SF_IR_ELECT:
        return boolean(lane == subgroup->first);
    case SF_IR_VOTE_ALL:
    case SF_IR_VOTE_ANY:
        return combine(subgroup, instr->op == SF_IR_VOTE_ALL ? SF_IR_OP_IAND : SF_IR_OP_IOR, 0, 0, subgroup->size);
    case SF_IR_VOTE_IEQ:
    case SF_IR_VOTE_FEQ:
        return all_equal(subgroup, instr->op == SF_IR_VOTE_IEQ ? SF_IR_OP_IEQ : SF_IR_OP_FEQ);
    case SF_IR_BALLOT:
        return ballot(subgroup, component);
    case SF_IR_INVERSE_BALLOT:
    case SF_IR_BALLOT_BIT:
    case SF_IR_BALLOT_COUNT:
    case SF_IR_BALLOT_FIND_LSB:
    case SF_IR_BALLOT_FIND_MSB:
        return read_ballot(subgroup, lane);
    case SF_IR_READ_FIRST_INVOCATION:
        return operand(subgroup, subgroup->first, 0, component);
    case SF_IR_REDUCE:
        find_span(subgroup, lane, &first, &end);
        return combine(subgroup, instr->indices[SF_IR_INDEX_COMBINE], component, first, end);
    default:
        argument = operand(subgroup, lane, 1, 0);
        return argument.open ? spoiled_by(SF_IR_UNDEFINED_SCALAR)
                             : operand(subgroup, lane_to_read(subgroup, lane, argument.bits), 0, component);
    }
}

/* Whether every lane gets the same, so that it need be found only once. */
static bool is_same_for_all(const struct sf_ir_instr *instr)
{
    return (instr->op >= SF_IR_VOTE_ALL && instr->op <= SF_IR_BALLOT) ||
           (instr->op == SF_IR_REDUCE && instr->indices[SF_IR_INDEX_SCAN] == SPV_GROUP_OPERATION_REDUCE);
}

static void check_cluster(const struct subgroup *subgroup)
{
    const uint32_t *indices = subgroup->command->instr->indices;
    uint32_t cluster = indices[SF_IR_INDEX_CLUSTER];

    if (cluster > subgroup->size)
        sf_ir_stop(subgroup->machine, SF_EXEC_UNDEFINED, "a cluster is larger than the subgroup");
    else if (cluster ? cluster & (cluster - 1) : indices[SF_IR_INDEX_SCAN] == SPV_GROUP_OPERATION_CLUSTERED_REDUCE)
        sf_ir_stop(subgroup->machine, SF_EXEC_UNDEFINED, "a cluster's size is no power of two");
}

void sf_ir_run_across_subgroup(struct sf_ir_machine *machine, const struct sf_ir_command *command,
                               struct sf_ir_invocation *const *lanes)
{
    struct subgroup subgroup = {machine, command, lanes, machine->launch->subgroup_size};
    struct sf_arena scratch = {.heap = machine->scratch->heap};
    /* A result may go to the register that holds an operand. */
    struct sf_ir_vector *results = sf_alloc_uninitialised(&scratch, subgroup.size, sizeof *results);

    while (!lanes[subgroup.first])
        subgroup.first++;
    check_cluster(&subgroup);
    for (uint32_t lane = subgroup.first; lane < subgroup.size; lane++) {
        if (!lanes[lane])
            continue;
        check_uniform_operand(&subgroup, lane);
        for (unsigned i = 0; i < command->count; i++)
            results[lane].at[i] = lane > subgroup.first && is_same_for_all(command->instr)
                                      ? results[subgroup.first].at[i]
                                      : result_for(&subgroup, lane, i);
    }
    for (uint32_t lane = subgroup.first; lane < subgroup.size; lane++)
        if (lanes[lane])
            memcpy(lanes[lane]->cells + command->dest, results[lane].at, command->count * sizeof *results->at);
    sf_arena_reset(&scratch);
}

/* Only a fine derivative is sure to come from the fragment's own row or column. */
static struct sf_ir_scalar derivative(struct sf_ir_machine *machine, const struct sf_ir_command *command,
                                      struct sf_ir_scalar *const *quad, uint32_t lane, unsigned component)
{
    enum sf_ir_op op = command->instr->op;
    uint32_t along = op == SF_IR_OP_FDDX || op == SF_IR_OP_FDDX_FINE || op == SF_IR_OP_FDDX_COARSE ? 1 : 2;
    struct sf_ir_scalar differences[2];

    for (unsigned i = 0; i < 2; i++) {
        uint32_t start = (lane & ~along) ^ (i ? 3 - along : 0), cell = command->sources[0] + component;

        differences[i] = sf_ir_apply(SF_IR_OP_FSUB, command->bit_size,
                                     sf_ir_consume(machine, quad[start + along][cell], command->bit_size, true),
                                     sf_ir_consume(machine, quad[start][cell], command->bit_size, true));
    }
    if (op == SF_IR_OP_FDDX_FINE || op == SF_IR_OP_FDDY_FINE)
        return differences[0];
    return sf_ir_either(&differences[1], &differences[0], command->bit_size);
}

void sf_ir_run_across_quad(struct sf_ir_machine *machine, const struct sf_ir_command *command,
                           struct sf_ir_invocation *const *lanes)
{
    struct sf_ir_scalar *quad[SF_QUAD];
    bool is_whole = true;

    for (uint32_t lane = 0; lane < SF_QUAD; lane++) {
        is_whole &= lanes[lane] != NULL;
        quad[lane] = lanes[lane] ? lanes[lane]->cells : NULL;
    }
    for (uint32_t lane = 0; lane < SF_QUAD; lane++) {
        machine->invocation = lanes[lane];
        if (lanes[lane] && !is_whole) {
            sf_ir_set_result(machine, command, SF_IR_UNDEFINED_SCALAR);
        } else if (is_whole && command->image) {
            sf_ir_sample(machine, command, quad);
        } else if (is_whole) {
            for (unsigned i = 0; i < command->count; i++)
                if (command->mask >> i & 1)
                    quad[lane][command->dest + i] = derivative(machine, command, quad, lane, i);
        }
    }
}
