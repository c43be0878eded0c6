/* Reads branches, waits, barriers, changes of mode, and the instructions that only affect timing. */
#include "core/gpu/execute/reader.h"

enum { NO_LIMIT = UINT8_MAX };

static const struct {
    const char *name;
    enum sf_step_kind kind;
} plain[] = {
    {"s_endpgm", SF_STEP_END},
    {"s_barrier", SF_STEP_BARRIER},
    {"s_barrier_signal", SF_STEP_SIGNAL},
    {"s_barrier_wait", SF_STEP_AWAIT},
    {"buffer_gl0_inv", SF_STEP_INVALIDATE},
    {"buffer_gl1_inv", SF_STEP_INVALIDATE},
    {"global_inv", SF_STEP_INVALIDATE},
    /* Caches and pipeline hazards are not modelled, and stores take effect at once. */
    {"global_wb", SF_STEP_NOTHING},
    {"s_dcache_inv", SF_STEP_NOTHING},
    {"s_gl1_inv", SF_STEP_NOTHING},
    {"s_nop", SF_STEP_NOTHING},
    {"v_nop", SF_STEP_NOTHING},
    {"s_sleep", SF_STEP_NOTHING},
    {"s_setprio", SF_STEP_NOTHING},
    {"s_clause", SF_STEP_NOTHING},
    {"s_delay_alu", SF_STEP_NOTHING},
    {"s_inst_prefetch", SF_STEP_NOTHING},
    {"s_set_inst_prefetch_distance", SF_STEP_NOTHING},
    {"s_waitcnt_depctr", SF_STEP_NOTHING},
    {"s_wait_alu", SF_STEP_NOTHING},
    {"s_waitcnt_vscnt", SF_STEP_NOTHING},
    {"s_wait_storecnt", SF_STEP_NOTHING},
    {"s_wait_expcnt", SF_STEP_NOTHING},
    {"s_wait_samplecnt", SF_STEP_NOTHING},
    {"s_wait_bvhcnt", SF_STEP_NOTHING},
};

static const struct {
    const char *name;
    enum sf_place_kind kind;
    unsigned sgpr;
    bool if_zero;
} branches[] = {
    {"s_branch", SF_PLACE_NONE, 0, true},
    {"s_cbranch_scc0", SF_PLACE_SCC, 0, true},
    {"s_cbranch_scc1", SF_PLACE_SCC, 0, false},
    {"s_cbranch_vccz", SF_PLACE_SGPR, SF_VCC, true},
    {"s_cbranch_vccnz", SF_PLACE_SGPR, SF_VCC, false},
    {"s_cbranch_execz", SF_PLACE_SGPR, SF_EXEC, true},
    {"s_cbranch_execnz", SF_PLACE_SGPR, SF_EXEC, false},
};

/* GFX12's waits: where each counter's limit is in the immediate, plus one. */
static const struct {
    const char *name;
    uint8_t positions[SF_COUNTER_COUNT];
} waits[] = {
    {"s_wait_loadcnt", {[SF_COUNTER_VECTOR] = 1}},
    {"s_wait_dscnt", {[SF_COUNTER_LDS] = 1}},
    {"s_wait_kmcnt", {[SF_COUNTER_SCALAR] = 1}},
    {"s_wait_loadcnt_dscnt", {[SF_COUNTER_VECTOR] = 9, [SF_COUNTER_LDS] = 1}},
    {"s_wait_storecnt_dscnt", {[SF_COUNTER_LDS] = 1}},
};

static uint64_t read_immediate(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest)
{
    sf_reader_split(reader, rest);

    uint64_t value = sf_reader_operand(reader, 1 << SF_PLACE_CONSTANT, 1).place.constant;

    sf_reader_finish(reader);
    return value;
}

/* One counter serves both LDS and scalar loads, so it bounds each. */
static void read_waitcnt(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest, uint8_t *most_pending)
{
    if (sf_gpu_is_digit(sf_gpu_peek(&rest))) {
        uint64_t bits = read_immediate(reader, rest);
        bool is_new = reader->kernel->gfx >= SF_GFX11;

        most_pending[SF_COUNTER_VECTOR] = is_new ? bits >> 10 & 63 : (bits & 15) | (bits >> 10 & 48);
        most_pending[SF_COUNTER_LDS] = most_pending[SF_COUNTER_SCALAR] = bits >> (is_new ? 4 : 8) & 63;
        return;
    }
    do {
        struct sf_bytes name = sf_gpu_take_word(&rest);
        uint64_t count;
        bool is_counter = sf_is_text(name, "vmcnt") || sf_is_text(name, "lgkmcnt") || sf_is_text(name, "expcnt");

        if (!is_counter || !sf_gpu_take_char(&rest, '(') || !sf_gpu_take_number(&rest, 63, &count) ||
            !sf_gpu_take_char(&rest, ')')) {
            sf_reader_fail(reader, "s_waitcnt takes vmcnt(N), expcnt(N) and lgkmcnt(N), with N below 64");
            return;
        }
        if (sf_is_text(name, "vmcnt"))
            most_pending[SF_COUNTER_VECTOR] = (uint8_t)count;
        if (sf_is_text(name, "lgkmcnt"))
            most_pending[SF_COUNTER_LDS] = most_pending[SF_COUNTER_SCALAR] = (uint8_t)count;
        sf_gpu_skip_spaces(&rest);
        if (sf_gpu_take_char(&rest, '&'))
            sf_gpu_skip_spaces(&rest);
    } while (rest.at < rest.end);
}

static bool decode_wait(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest, struct sf_step *step)
{
    size_t row = 0;

    while (row < SF_COUNT(waits) && strcmp(waits[row].name, reader->name) != 0)
        row++;
    if (row == SF_COUNT(waits) && strcmp(reader->name, "s_waitcnt") != 0)
        return false;
    step->kind = SF_STEP_WAIT;
    memset(step->most_pending, NO_LIMIT, sizeof step->most_pending);
    if (row == SF_COUNT(waits)) {
        read_waitcnt(reader, rest, step->most_pending);
        return true;
    }

    uint64_t bits = read_immediate(reader, rest);

    for (unsigned i = 0; i < SF_COUNTER_COUNT; i++)
        if (waits[row].positions[i])
            step->most_pending[i] = bits >> (waits[row].positions[i] - 1) & 63;
    return true;
}

static bool decode_branch(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest, struct sf_step *step)
{
    for (size_t i = 0; i < SF_COUNT(branches); i++) {
        if (strcmp(branches[i].name, reader->name) != 0)
            continue;
        step->kind = SF_STEP_BRANCH;
        step->branch.condition = sf_mask_place(reader->kernel, branches[i].sgpr);
        step->branch.condition.kind = (uint8_t)branches[i].kind;
        step->branch.if_zero = branches[i].if_zero;
        step->branch.label = sf_copy(reader->arena, rest.at, (size_t)(rest.end - rest.at));
        /* The text does not give the sizes of instructions. */
        if (sf_gpu_is_digit(sf_gpu_peek(&rest)))
            sf_reader_lack(reader, "a distance in place of a label");
        return true;
    }
    return false;
}

static bool decode_special(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest, struct sf_step *step)
{
    const char *name = reader->name;

    if (strcmp(name, "s_round_mode") == 0 || strcmp(name, "s_denorm_mode") == 0) {
        unsigned shift = strcmp(name, "s_round_mode") == 0 ? 0 : 4;

        step->kind = SF_STEP_SET_MODE;
        step->mode.mask = (uint8_t)(15 << shift);
        step->mode.bits = (uint8_t)((read_immediate(reader, rest) & 15) << shift);
    } else if (strcmp(name, "s_getpc_b64") == 0) {
        step->kind = SF_STEP_GET_PC;
        step->offset = reader->pc;
        step->places = SF_NEW(reader->arena, struct sf_place);
        sf_reader_split(reader, rest);
        *step->places = sf_reader_operand(reader, SF_IN_SGPR, 2).place;
        sf_reader_finish(reader);
    } else if ((strcmp(name, "s_setreg_b32") == 0 && sf_gpu_take(&rest, "hwreg(HW_REG_FLAT_SCR_")) ||
               (strcmp(name, "s_sendmsg") == 0 && sf_gpu_take(&rest, "sendmsg(MSG_DEALLOC_VGPRS)"))) {
        /* Each lane has scratch memory of its own, wherever the base is put. */
        step->kind = SF_STEP_NOTHING;
    } else {
        return false;
    }
    return true;
}

bool sf_decode_control(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest, struct sf_step *step)
{
    for (size_t i = 0; i < SF_COUNT(plain); i++) {
        if (strcmp(plain[i].name, reader->name) != 0)
            continue;
        step->kind = plain[i].kind;
        if ((step->kind == SF_STEP_SIGNAL || step->kind == SF_STEP_AWAIT) &&
            (uint16_t)read_immediate(reader, rest) != UINT16_MAX)
            sf_reader_lack(reader, "a barrier other than the workgroup's");
        return true;
    }
    return decode_wait(reader, rest, step) || decode_branch(reader, rest, step) || decode_special(reader, rest, step);
}
