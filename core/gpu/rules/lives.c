/* The rules that need live ranges: a linear VGPR dies only in a top-level block, and after register allocation a
 * temporary still owns its bytes wherever it is needed.
 *
 * Each use is followed backwards to its definition, which lists the temporaries that are live into and out of each
 * block. Each block is then played forwards, with a note for each register byte of who wrote it last. */
#include "core/base/text.h"
#include "core/gpu/rules/checker.h"

enum { BANK_BYTES = 256 * 4, FILE_BYTES = 2 * BANK_BYTES };

struct use {
    uint32_t block, next;
    bool at_end;
};

struct block_lives {
    sf_u32_vec in, out;
    /* A phi's operands are copied ahead of the branch, and the SGPRs of a p_phi already where the logical part ends. */
    sf_u32_vec at_branch, at_logical_end;
    uint32_t in_mark, out_mark;
};

struct owner {
    uint32_t index; /* of the temporary, plus one; 0 for a write that has none */
    const struct sf_gpu_instr *writer;
    const struct sf_gpu_value *definition;
};

struct overlap {
    struct sf_gpu_checker *checker;
    const struct sf_gpu_program *program;
    struct block_lives *blocks;
    SF_VEC(struct use) uses;
    uint32_t *first_use; /* by temporary: a position in `uses`, plus one */
    bool *reported;
    struct owner *owners;
};

/* The bytes of the register file that a definition takes; empty when another rule has it to say. */
static struct sf_gpu_span bytes_of(const struct sf_gpu_value *definition)
{
    const struct sf_gpu_register *reg = &definition->reg;
    unsigned bytes = sf_gpu_is_at(definition, SF_GPU_REG_SCC) ? 4 : definition->rc.bytes;

    if (reg->bank != definition->rc.bank || reg->byte + bytes > BANK_BYTES || (reg->bytes && reg->bytes != bytes) ||
        sf_gpu_is_at(definition, SF_GPU_REG_NULL))
        return (struct sf_gpu_span){0};
    return (struct sf_gpu_span){reg->byte + (reg->bank == SF_GPU_VGPR ? BANK_BYTES : 0), bytes};
}

static void add_use(struct overlap *overlap, uint32_t index, uint32_t block, bool at_end)
{
    if (!at_end && overlap->program->temps.data[index - 1].block == block)
        return;
    sf_vec_push(overlap->checker->scratch, &overlap->uses, (struct use){block, overlap->first_use[index], at_end});
    overlap->first_use[index] = overlap->uses.count;
}

static void list_uses(struct overlap *overlap, const struct sf_gpu_block *block, const struct sf_gpu_instr *instr)
{
    const sf_u32_vec *sources = sf_gpu_is_phi(instr) ? sf_gpu_phi_sources(block, instr) : NULL;

    for (uint32_t i = 0; i < instr->operands.count && (!sources || sources->count == instr->operands.count); i++) {
        const struct sf_gpu_value *operand = &instr->operands.data[i];
        uint32_t reader = sources ? sources->data[i] : block->label;
        struct block_lives *lives = &overlap->blocks[reader];

        /* Before allocation, only linear VGPRs have a rule here. */
        if (!operand->index || !(overlap->program->allocated || operand->rc.linear))
            continue;
        if (sources && sf_gpu_pseudo_of(instr) == SF_GPU_P_PHI && sf_gpu_is_sgpr(operand))
            sf_vec_push(overlap->checker->scratch, &lives->at_logical_end, operand->index);
        else if (sources)
            sf_vec_push(overlap->checker->scratch, &lives->at_branch, operand->index);
        add_use(overlap, operand->index, reader, false);
    }
}

static void follow_uses(struct overlap *overlap, const struct sf_graph graphs[2], uint32_t index)
{
    const struct sf_gpu_temp *temp = &overlap->program->temps.data[index - 1];
    const struct sf_adjacency *predecessors = &graphs[sf_gpu_is_linear(temp->definition)].predecessors;
    struct sf_arena *scratch = overlap->checker->scratch;
    uint32_t kept = overlap->uses.count;

    while (overlap->first_use[index]) {
        struct use use = overlap->uses.data[overlap->first_use[index] - 1];
        struct block_lives *lives = &overlap->blocks[use.block];

        overlap->first_use[index] = use.next;
        if (use.at_end && lives->out_mark != index && lives->out.count <= FILE_BYTES) {
            lives->out_mark = index;
            sf_vec_push(scratch, &lives->out, index);
        }
        /* With more values than bytes, some are sure to overlap, and more would only cost time. */
        if (use.block == temp->block || lives->in_mark == index || lives->in.count > FILE_BYTES)
            continue;
        lives->in_mark = index;
        sf_vec_push(scratch, &lives->in, index);
        for (uint32_t i = 0; i < sf_degree(predecessors, use.block); i++)
            add_use(overlap, index, sf_neighbour(predecessors, use.block, i), true);
    }
    overlap->uses.count = kept;
}

static void report_overwrite(struct overlap *overlap, const struct owner *owner, const struct sf_gpu_value *victim)
{
    overlap->checker->instr = owner->writer;
    sf_gpu_fail(overlap->checker, RULE(REGISTER_OVERLAP), "%s overwrites %%%u, which is still needed",
                sf_gpu_name_of(overlap->checker, owner->definition), victim->temp);
}

static void expect_owned(struct overlap *overlap, uint32_t index)
{
    const struct sf_gpu_value *definition = overlap->program->temps.data[index - 1].definition;
    struct sf_gpu_span span = bytes_of(definition);

    for (uint32_t i = 0; i < span.count && !overlap->reported[index]; i++) {
        const struct owner *owner = &overlap->owners[span.first + i];

        if (owner->index != index && owner->writer) {
            overlap->reported[index] = true;
            report_overwrite(overlap, owner, definition);
        }
    }
}

/* Without SDWA or a D16 form, an instruction writes all of the register that holds its sub-dword result. */
static bool writes_whole_registers(const struct sf_gpu_checker *checker, const struct sf_gpu_instr *instr)
{
    const struct sf_gpu_opcode *opcode = instr->opcode;

    if (!opcode || opcode->format == SF_GPU_PSEUDO || sf_gpu_has(instr, SF_GPU_SDWA_MODIFIERS | SF_GPU_MOD(D16)))
        return false;
    return !(opcode->flags & SF_GPU_NARROW) || checker->gfx < SF_GFX9;
}

static void take(struct overlap *overlap, const struct sf_gpu_instr *instr, const struct sf_gpu_value *definition)
{
    struct sf_gpu_span span = bytes_of(definition);

    for (uint32_t i = 0; i < span.count; i++)
        overlap->owners[span.first + i] = (struct owner){definition->index, instr, definition};
}

static void write_definitions(struct overlap *overlap, const struct sf_gpu_instr *instr)
{
    sf_vec_for (definition, &instr->definitions) {
        struct sf_gpu_span span = bytes_of(definition);

        for (uint32_t i = 0; i < span.count; i++) {
            const struct owner *owner = &overlap->owners[span.first + i];

            if (owner->writer == instr && owner->definition < definition && owner->index && definition->index) {
                overlap->checker->instr = instr;
                overlap->reported[owner->index] = true;
                sf_gpu_fail(overlap->checker, RULE(REGISTER_OVERLAP), "%%%u and %%%u are written to the same register",
                            owner->definition->temp, definition->temp);
                break;
            }
        }
        if (definition->rc.subdword && span.count && writes_whole_registers(overlap->checker, instr))
            for (uint32_t byte = span.first + span.count; byte % 4; byte++)
                overlap->owners[byte] = (struct owner){0, instr, definition};
        take(overlap, instr, definition);
    }
}

static void expect_all_owned(struct overlap *overlap, sf_u32_vec *indexes)
{
    sf_vec_for (index, indexes)
        expect_owned(overlap, *index);
    indexes->count = 0;
}

static void play_block(struct overlap *overlap, const struct sf_gpu_block *block)
{
    struct block_lives *lives = &overlap->blocks[block->label];

    sf_vec_for (index, &lives->in) {
        const struct sf_gpu_temp *temp = &overlap->program->temps.data[*index - 1];

        take(overlap, &overlap->program->blocks.data[temp->block].instrs.data[temp->instr], temp->definition);
    }
    sf_vec_for (instr, &block->instrs) {
        bool reads_here = !sf_gpu_is_phi(instr);

        sf_vec_for (operand, &instr->operands)
            if (operand->index && reads_here)
                expect_owned(overlap, operand->index);
        if (sf_gpu_pseudo_of(instr) == SF_GPU_P_BRANCH)
            expect_all_owned(overlap, &lives->at_branch);
        write_definitions(overlap, instr);
        sf_vec_for (operand, &instr->operands)
            if (operand->index && reads_here && operand->flags & SF_GPU_LATE_KILL)
                expect_owned(overlap, operand->index);
        if (sf_gpu_pseudo_of(instr) == SF_GPU_P_LOGICAL_END)
            expect_all_owned(overlap, &lives->at_logical_end);
    }
    expect_all_owned(overlap, &lives->at_logical_end);
    expect_all_owned(overlap, &lives->at_branch);
    expect_all_owned(overlap, &lives->out);
}

/* Inside control flow, the allocator could not move the other linear VGPRs to close the gap that one leaves. */
static void check_linear_kills(struct overlap *overlap, const struct sf_gpu_block *block, uint32_t *outlives)
{
    uint32_t mark = block->label + 1;

    /* A program that was written without its blocks' kinds does not say which are top-level. */
    if (!block->kind.size || sf_bytes_find(block->kind, "top-level"))
        return;
    sf_vec_for (index, &overlap->blocks[block->label].out)
        outlives[*index] = mark;
    sf_vec_for (index, &overlap->blocks[block->label].at_branch)
        outlives[*index] = mark;
    for (uint32_t i = block->instrs.count; i-- > 0;) {
        const struct sf_gpu_instr *instr = &block->instrs.data[i];

        sf_vec_for (operand, &instr->operands) {
            if (!operand->index || !operand->rc.linear || sf_gpu_is_phi(instr) || outlives[operand->index] == mark)
                continue;
            outlives[operand->index] = mark;
            overlap->checker->instr = instr;
            sf_gpu_fail(overlap->checker, RULE(LINEAR_VGPR_KILL),
                        "the linear VGPR %%%u dies here, but BB%u is not top-level", operand->temp, block->label);
        }
    }
}

void sf_gpu_check_lives(struct sf_gpu_checker *checker, const struct sf_graph graphs[2])
{
    const struct sf_gpu_program *program = checker->program;
    struct overlap overlap = {
        checker,
        program,
        SF_NEW_ARRAY(checker->scratch, struct block_lives, program->blocks.count),
        .first_use = SF_NEW_ARRAY(checker->scratch, uint32_t, program->temps.count + 1),
        .reported = SF_NEW_ARRAY(checker->scratch, bool, program->temps.count + 1),
        .owners = SF_NEW_ARRAY(checker->scratch, struct owner, program->allocated ? FILE_BYTES : 1),
    };
    uint32_t *outlives = SF_NEW_ARRAY(checker->scratch, uint32_t, program->temps.count + 1);

    sf_vec_for (block, &program->blocks)
        sf_vec_for (instr, &block->instrs)
            list_uses(&overlap, block, instr);
    for (uint32_t index = 1; index <= program->temps.count; index++)
        follow_uses(&overlap, graphs, index);
    sf_vec_for (block, &program->blocks) {
        check_linear_kills(&overlap, block, outlives);
        if (program->allocated)
            play_block(&overlap, block);
    }
}
