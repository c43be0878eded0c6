/* What only OpenCL kernels have: pipes, asynchronous copies, events and enqueueing from the device. */
#include "core/spirv/rules/values.h"

static const struct family kernel = SIMPLE_FAMILY(KERNEL);

#define SCOPE EXECUTION_SCOPE
#define PIPE OPAQUE(PIPE)
#define RESERVATION OPAQUE(RESERVE_ID)
#define PACKET IN(GENERIC_STORAGE)
#define PACKET_LAYOUT INT32, INT32
#define EVENT OPAQUE(DEVICE_EVENT)
#define EVENT_LISTS INT32, POINTER | EVENT, POINTER | EVENT
#define RANGE OPAQUE(STRUCT)
#define INVOCATION ANYTHING, POINTER | INT | BITS_8, INT32, INT32
#define COPIED IN(GLOBAL_OR_LOCAL)

/* clang-format off */
static const struct row pipe_readers[] = {
    {SPV_OP_READ_PIPE,                        INT32,       {PIPE, PACKET, PACKET_LAYOUT}},
    {SPV_OP_RESERVED_READ_PIPE,               INT32,       {PIPE, RESERVATION, INT32, PACKET, PACKET_LAYOUT}},
    {SPV_OP_RESERVE_READ_PIPE_PACKETS,        RESERVATION, {PIPE, INT32, PACKET_LAYOUT}},
    {SPV_OP_COMMIT_READ_PIPE,                 0,           {PIPE, RESERVATION, PACKET_LAYOUT}},
    {SPV_OP_GROUP_RESERVE_READ_PIPE_PACKETS,  RESERVATION, {SCOPE, PIPE, INT32, PACKET_LAYOUT}},
    {SPV_OP_GROUP_COMMIT_READ_PIPE,           0,           {SCOPE, PIPE, RESERVATION, PACKET_LAYOUT}},
};

static const struct row pipe_writers[] = {
    {SPV_OP_WRITE_PIPE,                       INT32,       {PIPE, PACKET, PACKET_LAYOUT}},
    {SPV_OP_RESERVED_WRITE_PIPE,              INT32,       {PIPE, RESERVATION, INT32, PACKET, PACKET_LAYOUT}},
    {SPV_OP_RESERVE_WRITE_PIPE_PACKETS,       RESERVATION, {PIPE, INT32, PACKET_LAYOUT}},
    {SPV_OP_COMMIT_WRITE_PIPE,                0,           {PIPE, RESERVATION, PACKET_LAYOUT}},
    {SPV_OP_GROUP_RESERVE_WRITE_PIPE_PACKETS, RESERVATION, {SCOPE, PIPE, INT32, PACKET_LAYOUT}},
    {SPV_OP_GROUP_COMMIT_WRITE_PIPE,          0,           {SCOPE, PIPE, RESERVATION, PACKET_LAYOUT}},
};

static const struct row others[] = {
    {SPV_OP_GET_NUM_PIPE_PACKETS,          INT32,                {PIPE, PACKET_LAYOUT}},
    {SPV_OP_GET_MAX_PIPE_PACKETS,          INT32,                {PIPE, PACKET_LAYOUT}},
    {SPV_OP_IS_VALID_RESERVE_ID,           BOOLEAN,              {RESERVATION}},
    {SPV_OP_CONSTANT_PIPE_STORAGE,         OPAQUE(PIPE_STORAGE), {0}},
    {SPV_OP_CREATE_PIPE_FROM_PIPE_STORAGE, PIPE,                 {OPAQUE(PIPE_STORAGE)}},

    {SPV_OP_GROUP_ASYNC_COPY,              OPAQUE(EVENT), {SCOPE, COPIED | INT | FLOAT, COPIED, SIZE_T, SIZE_T,
                                                           OPAQUE(EVENT)}},
    {SPV_OP_UNTYPED_GROUP_ASYNC_COPY_KHR,  OPAQUE(EVENT), {SCOPE, COPIED, COPIED, INT32, SIZE_T, SIZE_T,
                                                           OPAQUE(EVENT)}},
    {SPV_OP_GROUP_WAIT_EVENTS,             0,             {SCOPE, INT32, POINTER | OPAQUE(EVENT)}},
    {SPV_OP_UNTYPED_PREFETCH_KHR,          0,             {IN(GLOBAL_STORAGE), INT | SCALAR, INT32 | CONSTANT,
                                                           INT32 | CONSTANT, INT32 | CONSTANT}},
    {SPV_OP_GENERIC_PTR_MEM_SEMANTICS,     UINT32,        {IN(GENERIC_STORAGE)}},
    {SPV_OP_SIZE_OF,                       INT32,         {ANYTHING}},

    {SPV_OP_ENQUEUE_MARKER,                INT32,         {OPAQUE(QUEUE), EVENT_LISTS}},
    {SPV_OP_RETAIN_EVENT,                  0,             {EVENT}},
    {SPV_OP_RELEASE_EVENT,                 0,             {EVENT}},
    {SPV_OP_CREATE_USER_EVENT,             EVENT,         {0}},
    {SPV_OP_IS_VALID_EVENT,                BOOLEAN,       {EVENT}},
    {SPV_OP_SET_USER_EVENT_STATUS,         0,             {EVENT, INT32}},
    {SPV_OP_CAPTURE_EVENT_PROFILING_INFO,  0,             {EVENT, INT | SCALAR, IN(GLOBAL_STORAGE)}},
    {SPV_OP_GET_DEFAULT_QUEUE,             OPAQUE(QUEUE), {0}},
    {SPV_OP_BUILD_ND_RANGE,                RANGE,         {ANYTHING, FIRST_TYPE, FIRST_TYPE}},
};

/* The operand that they leave to code is the function to invoke. */
static const struct row invokers[] = {
    {SPV_OP_ENQUEUE_KERNEL,                                INT32, {OPAQUE(QUEUE), INT32, RANGE, EVENT_LISTS,
                                                                   INVOCATION}},
    {SPV_OP_GET_KERNEL_N_DRANGE_SUB_GROUP_COUNT,           INT32, {RANGE, INVOCATION}},
    {SPV_OP_GET_KERNEL_N_DRANGE_MAX_SUB_GROUP_SIZE,        INT32, {RANGE, INVOCATION}},
    {SPV_OP_GET_KERNEL_WORK_GROUP_SIZE,                    INT32, {INVOCATION}},
    {SPV_OP_GET_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, INT32, {INVOCATION}},
    {SPV_OP_GET_KERNEL_LOCAL_SIZE_FOR_SUBGROUP_COUNT,      INT32, {INT32, INVOCATION}},
    {SPV_OP_GET_KERNEL_MAX_NUM_SUBGROUPS,                  INT32, {INVOCATION}},
};
/* clang-format on */

static bool check_pipe(struct checker *checker, const struct inst *inst, const struct row *row,
                       enum spv_access_qualifier needed)
{
    if (row && sf_spv_check_row(checker, inst, &kernel, row)) {
        uint32_t qualifier = literal(operand_type(checker, inst, row->operands[0] == SCOPE), 0);

        if (qualifier != needed)
            report(checker, RULE_KERNEL_PIPE_ACCESS, inst, "the pipe is %s, but must be %s",
                   sf_spv_enumerant_name(SPV_KIND_ACCESS_QUALIFIER, qualifier),
                   sf_spv_enumerant_name(SPV_KIND_ACCESS_QUALIFIER, needed));
    }
    return row != NULL;
}

static bool check_invoker(struct checker *checker, const struct inst *inst, const struct row *row)
{
    uint32_t index = 0;

    if (!row || !sf_spv_check_row(checker, inst, &kernel, row))
        return row != NULL;
    while (row->operands[index] != ANYTHING)
        index++;

    const struct inst *type = function_type_of(checker, operand(checker, inst, index));

    if (type->element->opcode != SPV_OP_TYPE_VOID || !is_pointer(operand(checker, type, 1)))
        report(checker, RULE_KERNEL_OPERAND_TYPE, inst, "Invoke must be a void function that takes a pointer first");
    return true;
}

static void check_copy(struct checker *checker, const struct inst *inst)
{
    const struct inst *destination = operand_type(checker, inst, 1), *source = operand_type(checker, inst, 2);

    if (destination->element != source->element || storage_class_of(destination) == storage_class_of(source))
        report(checker, RULE_KERNEL_ASYNC_COPY, inst,
               "copies from %s to %s, but must copy one type between Workgroup and CrossWorkgroup",
               sf_spv_describe(checker, source), sf_spv_describe(checker, destination));
}

bool sf_spv_check_kernel(struct checker *checker, const struct inst *inst)
{
    const struct row *row = find_row(others, inst->opcode);

    if (!row)
        return check_pipe(checker, inst, find_row(pipe_readers, inst->opcode), SPV_ACCESS_QUALIFIER_READ_ONLY) ||
               check_pipe(checker, inst, find_row(pipe_writers, inst->opcode), SPV_ACCESS_QUALIFIER_WRITE_ONLY) ||
               check_invoker(checker, inst, find_row(invokers, inst->opcode));
    if (!sf_spv_check_row(checker, inst, &kernel, row))
        return true;
    if (inst->opcode == SPV_OP_GROUP_ASYNC_COPY || inst->opcode == SPV_OP_UNTYPED_GROUP_ASYNC_COPY_KHR)
        check_copy(checker, inst);
    else if (inst->opcode == SPV_OP_SIZE_OF && !is_pointer(operand(checker, inst, 0)))
        sf_spv_expect_operand(checker, RULE_KERNEL_OPERAND_TYPE, inst, 0, POINTER);
    else if (row->operands[0] == PIPE && literal(operand_type(checker, inst, 0), 0) == SPV_ACCESS_QUALIFIER_READ_WRITE)
        report(checker, RULE_KERNEL_PIPE_ACCESS, inst, "the pipe is ReadWrite, but must be ReadOnly or WriteOnly");
    return true;
}
