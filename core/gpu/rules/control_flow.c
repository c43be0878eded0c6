/* Blocks are numbered in order; their edges are sorted and never critical; branches, phis and the marks of the
 * logical part agree with the edges; and each temporary has one definition, which dominates its uses. */
#include "core/base/text.h"
#include "core/gpu/rules/checker.h"

static const char *const graph_names[] = {[SF_GPU_LOGICAL] = "logical", [SF_GPU_LINEAR] = "linear"};

static const sf_u32_vec *predecessors_in(const struct sf_gpu_block *block, int graph)
{
    return graph == SF_GPU_LINEAR ? &block->linear_predecessors : &block->logical_predecessors;
}

void sf_gpu_check_phi(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *phi = checker->instr;
    const sf_u32_vec *sources = sf_gpu_phi_sources(checker->block, phi);

    if (phi->operands.count != sources->count)
        sf_gpu_fail(checker, RULE(PHI_PREDECESSORS), "has %u operands, but BB%u has %u %s predecessors",
                    phi->operands.count, checker->block->label, sources->count,
                    graph_names[sources == &checker->block->linear_predecessors]);
    if (phi != checker->block->instrs.data && phi[-1].opcode && !sf_gpu_is_phi(&phi[-1]))
        sf_gpu_fail(checker, RULE(PHI_POSITION), "follows %s, which is not a phi", phi[-1].opcode->name);
}

/* Lanes enter the program at BB0, or again where a ray-tracing shader resumes. Lowering leaves the edges untidy. */
static bool is_logical(const struct sf_gpu_checker *checker)
{
    const struct sf_gpu_block *block = checker->block;

    return block == checker->program->blocks.data || block->logical_predecessors.count ||
           sf_bytes_find(block->kind, "resume") || checker->program->phase == SF_GPU_PHASE_LOWERED;
}

void sf_gpu_check_logical_part(struct sf_gpu_checker *checker)
{
    static const char *const problems[] = {"comes before any p_logical_start", "repeats p_logical_start",
                                           "follows p_logical_end"};
    const struct sf_gpu_instr *start = NULL;
    unsigned marks = 0;

    sf_vec_for (instr, &checker->block->instrs) {
        if (!sf_gpu_is_logical_mark(instr))
            continue;
        checker->instr = instr;
        if (marks == 2 || (sf_gpu_pseudo_of(instr) == SF_GPU_P_LOGICAL_END) != marks) {
            sf_gpu_fail(checker, RULE(CFG_LOGICAL_PART), "%s in BB%u", problems[marks], checker->block->label);
            return;
        }
        start = marks++ ? start : instr;
    }
    checker->instr = start;
    if (marks == 1)
        sf_gpu_fail(checker, RULE(CFG_LOGICAL_PART), "no p_logical_end follows in BB%u", checker->block->label);

    /* Up to Mesa 25.0, an empty logical part follows a divergent break, where no lane arrives. */
    if (marks == 2 && !sf_gpu_is_logical_mark(start + 1) && !is_logical(checker))
        sf_gpu_fail(checker, RULE(CFG_LOGICAL_PART), "BB%u has code in its logical part, but no logical predecessor",
                    checker->block->label);
}

static bool build_graph(struct sf_gpu_checker *checker, int which, struct sf_graph *graph)
{
    const struct sf_gpu_program *program = checker->program;
    sf_edge_vec edges = {0};
    bool sound = true;

    for (uint32_t b = 0; b < program->blocks.count; b++) {
        const sf_u32_vec *predecessors = predecessors_in(&program->blocks.data[b], which);

        checker->block = &program->blocks.data[b];
        for (uint32_t i = 0; i < predecessors->count; i++) {
            uint32_t from = predecessors->data[i];

            if (from >= program->blocks.count) {
                sf_gpu_fail(checker, RULE(CFG_PREDECESSORS),
                            "the %s predecessor BB%u does not exist, as in a dump that was cut short",
                            graph_names[which], from);
                sound = false;
            } else if (i && from <= predecessors->data[i - 1]) {
                sf_gpu_fail(checker, RULE(CFG_PREDECESSORS), "the %s predecessor BB%u is listed after BB%u",
                            graph_names[which], from, predecessors->data[i - 1]);
                sound = false;
            } else {
                sf_vec_push(checker->scratch, &edges, (struct sf_edge){from, b});
            }
        }
    }
    *graph = sf_graph_build(checker->scratch, program->blocks.count, edges.data, edges.count);
    return sound;
}

/* The copies that replace a phi need a block of their own to go in. */
static void check_critical_edges(struct sf_gpu_checker *checker, int which, const struct sf_graph *graph)
{
    const sf_u32_vec *predecessors = predecessors_in(checker->block, which);

    if (predecessors->count > 1)
        sf_vec_for (from, predecessors)
            if (sf_degree(&graph->successors, *from) > 1)
                sf_gpu_fail(checker, RULE(CFG_CRITICAL_EDGE), "the %s edge from BB%u to BB%u is critical",
                            graph_names[which], *from, checker->block->label);
}

static bool is_successor(const struct sf_graph *graph, uint32_t from, uint32_t to)
{
    for (uint32_t i = 0; i < sf_degree(&graph->successors, from); i++)
        if (sf_neighbour(&graph->successors, from, i) == to)
            return true;
    return false;
}

static void check_branch(struct sf_gpu_checker *checker, const struct sf_graph *linear)
{
    const struct sf_gpu_block *block = checker->block;
    unsigned targets = 0;

    if (checker->instr != &sf_vec_last(&block->instrs))
        sf_gpu_fail(checker, RULE(CFG_BRANCH), "BB%u goes on after its branch", block->label);
    sf_vec_for (modifier, &checker->instr->modifiers) {
        if (modifier->spelling->kind != SF_GPU_MOD_TARGET_BLOCK || modifier->malformed)
            continue;
        if (++targets > 2) {
            sf_gpu_fail(checker, RULE(CFG_BRANCH), "has more than two targets");
            return;
        }
        if (!is_successor(linear, block->label, (uint32_t)modifier->value))
            sf_gpu_fail(checker, RULE(CFG_BRANCH), "goes to BB%d, which does not have BB%u as a linear predecessor",
                        modifier->value, block->label);
    }
}

bool sf_gpu_check_control_flow(struct sf_gpu_checker *checker, struct sf_graph graphs[2])
{
    const struct sf_gpu_program *program = checker->program;

    /* Lowering threads jumps and leaves empty blocks out, without keeping the numbers or the edges tidy. */
    if (program->phase == SF_GPU_PHASE_LOWERED)
        return false;
    checker->instr = NULL;
    for (uint32_t b = 0; b < program->blocks.count; b++) {
        checker->block = &program->blocks.data[b];
        if (checker->block->label != b) {
            sf_gpu_fail(checker, RULE(CFG_BLOCK_INDEX), "BB%u stands where BB%u should", checker->block->label, b);
            return false;
        }
    }

    bool sound = build_graph(checker, SF_GPU_LOGICAL, &graphs[SF_GPU_LOGICAL]);

    if (!build_graph(checker, SF_GPU_LINEAR, &graphs[SF_GPU_LINEAR]) || !sound)
        return false;
    sf_vec_for (block, &program->blocks) {
        checker->block = block;
        checker->instr = NULL;
        check_critical_edges(checker, SF_GPU_LOGICAL, &graphs[SF_GPU_LOGICAL]);
        check_critical_edges(checker, SF_GPU_LINEAR, &graphs[SF_GPU_LINEAR]);
        sf_vec_for (instr, &block->instrs) {
            checker->instr = instr;
            if (sf_gpu_pseudo_of(instr) == SF_GPU_P_BRANCH)
                check_branch(checker, &graphs[SF_GPU_LINEAR]);
        }
    }
    return true;
}

/* Instruction selection may use a scalar where only each lane's path is sure to define it; later passes mend that. */
static bool dominates(const struct sf_gpu_checker *checker, const struct sf_dominators *trees,
                      const struct sf_gpu_temp *temp, uint32_t block)
{
    bool linear = sf_gpu_is_linear(temp->definition) || !sf_reachable(&trees[SF_GPU_LOGICAL], block);

    if (!sf_reachable(&trees[linear], block) || sf_dominates(&trees[linear], temp->block, block))
        return true;
    return checker->program->phase == SF_GPU_PHASE_SELECTED && sf_dominates(&trees[!linear], temp->block, block);
}

static void check_use(struct sf_gpu_checker *checker, const struct sf_dominators *trees, uint32_t block, uint32_t index)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_value *operand = &instr->operands.data[index];

    if (!operand->index) {
        sf_gpu_fail(checker, RULE(SSA_DEFINED), "%%%u is never defined", operand->temp);
        return;
    }

    const struct sf_gpu_temp *temp = &checker->program->temps.data[operand->index - 1];
    const struct sf_gpu_register *home = &temp->definition->reg;
    uint32_t position = (uint32_t)(instr - checker->block->instrs.data);

    if (checker->program->allocated && home->bank && operand->reg.bank == home->bank && operand->reg.byte != home->byte)
        sf_gpu_fail(checker, RULE(REGISTER_CONSISTENT), "reads %%%u from another register than line %u wrote it to",
                    operand->temp, checker->program->blocks.data[temp->block].instrs.data[temp->instr].line);

    /* A phi reads each operand at the end of a predecessor. */
    if (sf_gpu_is_phi(instr)) {
        const sf_u32_vec *sources = sf_gpu_phi_sources(checker->block, instr);

        if (!trees || sources->count != instr->operands.count)
            return;
        block = sources->data[index];
        position = UINT32_MAX;
    }
    if (temp->block == block ? temp->instr >= position : trees && !dominates(checker, trees, temp, block))
        sf_gpu_fail(checker, RULE(SSA_DOMINANCE), "%%%u may be read before line %u defines it", operand->temp,
                    checker->program->blocks.data[temp->block].instrs.data[temp->instr].line);
}

static bool has_unread_line(const struct sf_gpu_program *program)
{
    sf_vec_for (block, &program->blocks)
        sf_vec_for (instr, &block->instrs)
            if (!instr->opcode && (instr->problem || sf_bytes_find(instr->source, "::")))
                return true;
    return false;
}

bool sf_gpu_check_temporaries(struct sf_gpu_checker *checker, const struct sf_graph *graphs)
{
    const struct sf_gpu_program *program = checker->program;
    struct sf_dominators trees[2];
    uint32_t before = checker->breaches;

    /* A line that was not read to its end may define anything. */
    if (has_unread_line(program))
        return false;
    for (int i = 0; graphs && i < 2; i++)
        trees[i] = sf_dominators_build(checker->scratch, &graphs[i], 0);
    for (uint32_t b = 0; b < program->blocks.count; b++) {
        checker->block = &program->blocks.data[b];
        sf_vec_for (instr, &checker->block->instrs) {
            checker->instr = instr;
            for (uint32_t i = 0; i < instr->operands.count; i++)
                if (instr->operands.data[i].temp)
                    check_use(checker, graphs ? trees : NULL, b, i);
            sf_vec_for (definition, &instr->definitions) {
                const struct sf_gpu_temp *temp = definition->index ? &program->temps.data[definition->index - 1] : NULL;

                if (temp && temp->definition != definition)
                    sf_gpu_fail(checker, RULE(SSA_SINGLE_DEFINITION), "%%%u is already defined on line %u",
                                definition->temp, program->blocks.data[temp->block].instrs.data[temp->instr].line);
            }
        }
    }
    return checker->breaches == before && program->temps.count;
}
