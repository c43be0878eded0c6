/* Structured control flow: headers dominate their constructs, each loop has one back edge, and a branch leaves a
 * construct only in the ways that are listed for it. A function's first error here ends these rules for it, because
 * the constructs after it mean little. */
#include "core/spirv/rules/phases.h"

struct block_notes {
    uint32_t order;       /* in the structural reverse postorder */
    uint32_t back_edge;   /* of a loop header: the block that branches back, plus 1 */
    uint32_t falls_to;    /* of a case target: the case that it falls through to, plus 1 */
    uint32_t fallen_from; /* the other way round */

    /* For the depth-first search of dead code. */
    enum { UNSEEN, ON_PATH, DONE } search;
    uint32_t caller, next_edge;
};

struct structure {
    struct checker *checker;
    const struct function *function;
    const struct sf_spv_cfg *cfg;
    struct block_notes *notes;
};

static uint32_t label_of(const struct structure *structure, uint32_t block)
{
    return structure->function->labels[block]->id;
}

static const struct inst *branch_of(const struct structure *structure, uint32_t block)
{
    return sf_spv_terminator_of(structure->function, block);
}

static bool check_header(const struct structure *structure, uint32_t index)
{
    const struct sf_spv_cfg *cfg = structure->cfg;
    const struct sf_spv_block *block = &cfg->blocks[index];
    const struct inst *merge = branch_of(structure, index) - 1;
    uint32_t limit = structure->checker->options->limits[SF_MAX_CONTROL_FLOW_NESTING_DEPTH];

    if (cfg->blocks[block->merge].merge_of != index)
        return report(structure->checker, RULE_STRUCTURE_MERGE, merge, "%%%u is already the merge block of %%%u",
                      label_of(structure, block->merge), label_of(structure, cfg->blocks[block->merge].merge_of));
    /* A header in dead code is held only to having a continue target of its own. */
    bool is_dead = !sf_reachable(&cfg->structural, index);

    if (!is_shader(structure->checker) ||
        (is_dead && !(sf_spv_is_loop_header(block) && sf_reachable(&cfg->structural, block->continue_target))))
        return true;
    if (block->construct->depth > limit)
        return report(structure->checker, RULE_LIMIT_NESTING_DEPTH, merge, "nests %u deep, above the limit of %u",
                      block->construct->depth, limit);
    if (!is_dead && (block->merge == index || !sf_dominates(&cfg->structural, index, block->merge)))
        return report(structure->checker, RULE_STRUCTURE_MERGE, merge,
                      "the merge block %%%u can be reached without passing this header",
                      label_of(structure, block->merge));
    if (sf_spv_is_loop_header(block) && !sf_dominates(&cfg->structural, index, block->continue_target))
        return report(structure->checker, RULE_STRUCTURE_CONTINUE, merge,
                      "the continue target %%%u can be reached without passing this header",
                      label_of(structure, block->continue_target));
    return true;
}

static bool check_back_edge(const struct structure *structure, uint32_t from, uint32_t to)
{
    const struct sf_spv_block *header = &structure->cfg->blocks[to];
    const struct sf_spv_construct *construct = structure->cfg->blocks[from].construct;
    uint32_t *back_edge = &structure->notes[to].back_edge;

    if (!sf_spv_is_loop_header(header))
        return report(structure->checker, RULE_STRUCTURE_BACK_EDGE, branch_of(structure, from),
                      "branches back to %%%u, which is not a loop header", label_of(structure, to));
    if (*back_edge && *back_edge != from + 1)
        return report(structure->checker, RULE_STRUCTURE_BACK_EDGE, branch_of(structure, from),
                      "block %%%u also branches back to %%%u", label_of(structure, *back_edge - 1),
                      label_of(structure, to));
    *back_edge = from + 1;
    if (header->continue_target == to
            ? from != to
            : construct->kind != SF_SPV_CONSTRUCT_CONTINUE || construct->parent != header->construct)
        return report(structure->checker, RULE_STRUCTURE_CONTINUE, branch_of(structure, from),
                      "branches back to %%%u, but does not end its continue construct", label_of(structure, to));
    return true;
}

static bool note_fallthrough(const struct structure *structure, uint32_t from, uint32_t source, uint32_t target)
{
    struct block_notes *notes = structure->notes;

    if (notes[source].falls_to && notes[source].falls_to != target + 1)
        return report(structure->checker, RULE_STRUCTURE_FALLTHROUGH, branch_of(structure, from),
                      "case %%%u falls through to both %%%u and %%%u", label_of(structure, source),
                      label_of(structure, notes[source].falls_to - 1), label_of(structure, target));
    if (notes[target].fallen_from && notes[target].fallen_from != source + 1)
        return report(structure->checker, RULE_STRUCTURE_FALLTHROUGH, branch_of(structure, from),
                      "cases %%%u and %%%u both fall through to %%%u", label_of(structure, source),
                      label_of(structure, notes[target].fallen_from - 1), label_of(structure, target));
    notes[source].falls_to = target + 1;
    notes[target].fallen_from = source + 1;
    return true;
}

/* The construct that a branch to the block arrives in, before the block opens one of its own. */
static const struct sf_spv_construct *arrival_of(const struct sf_spv_block *block)
{
    return block->merge == SF_NO_NODE ? block->construct : block->construct->parent;
}

static bool starts_case(const struct sf_spv_cfg *cfg, uint32_t block)
{
    const struct sf_spv_construct *arrival = arrival_of(&cfg->blocks[block]);

    return arrival->kind == SF_SPV_CONSTRUCT_CASE && arrival->first == block;
}

static bool check_forward_edge(const struct structure *structure, uint32_t from, uint32_t to)
{
    static const char *const names[] = {"function", "selection", "switch", "case", "loop", "continue"};
    const struct sf_spv_block *blocks = structure->cfg->blocks;
    const struct sf_spv_construct *construct = blocks[from].construct, *arrival = arrival_of(&blocks[to]);
    const struct sf_spv_construct *loop = construct->loop;

    if (construct->kind == SF_SPV_CONSTRUCT_SWITCH)
        return to == blocks[from].merge || (starts_case(structure->cfg, to) && arrival->parent == construct) ||
               report(structure->checker, RULE_STRUCTURE_EXIT, branch_of(structure, from),
                      "the case %%%u can be reached without passing this switch", label_of(structure, to));
    /* A header that is its own continue target is all of its loop. */
    if ((arrival == construct && blocks[from].continue_target != from) ||
        (construct->kind == SF_SPV_CONSTRUCT_SELECTION && to == blocks[construct->first].merge))
        return true;
    if (construct->kind == SF_SPV_CONSTRUCT_CASE && starts_case(structure->cfg, to) &&
        arrival->parent == construct->parent)
        return note_fallthrough(structure, from, construct->first, to);
    if (construct->breaks != loop && to == blocks[construct->breaks->first].merge)
        return true;
    if (loop && !construct->in_continue &&
        (to == blocks[loop->first].merge || to == blocks[loop->first].continue_target))
        return true;
    if (loop && to == blocks[loop->first].merge && structure->notes[loop->first].back_edge == from + 1)
        return true;
    return report(structure->checker, RULE_STRUCTURE_EXIT, branch_of(structure, from),
                  "goes to %%%u, which is no way out of the %s construct at %%%u", label_of(structure, to),
                  names[construct->kind], label_of(structure, construct->first));
}

static bool is_named_by_header(const struct sf_spv_cfg *cfg, uint32_t block)
{
    return cfg->blocks[block].merge_of != SF_NO_NODE || cfg->blocks[block].continue_of != SF_NO_NODE;
}

static bool is_way_out(const struct structure *structure, uint32_t from, uint32_t to)
{
    const struct sf_spv_cfg *cfg = structure->cfg;

    return (is_named_by_header(cfg, to) && (cfg->blocks[to].continue_of != to || to == from)) ||
           cfg->blocks[to].merge_of != SF_NO_NODE || starts_case(cfg, to);
}

static bool check_divergence(const struct structure *structure, uint32_t index)
{
    const struct sf_spv_block *block = &structure->cfg->blocks[index];
    const struct sf_adjacency *successors = &structure->cfg->graph.successors;

    if (block->terminator == SPV_OP_SWITCH && block->merge == SF_NO_NODE)
        return report(structure->checker, RULE_STRUCTURE_SELECTION, branch_of(structure, index),
                      "a switch needs an OpSelectionMerge");
    if (block->terminator != SPV_OP_BRANCH_CONDITIONAL || (block->merge != SF_NO_NODE && !sf_spv_is_loop_header(block)))
        return true;

    uint32_t first = sf_neighbour(successors, index, 0), second = sf_neighbour(successors, index, 1);

    return first == second || is_way_out(structure, index, first) || is_way_out(structure, index, second) ||
           report(structure->checker, RULE_STRUCTURE_SELECTION, branch_of(structure, index),
                  "neither target leaves a construct, so this needs an OpSelectionMerge");
}

static bool check_edges(const struct structure *structure, uint32_t index, bool backward)
{
    const struct sf_adjacency *successors = &structure->cfg->graph.successors;

    for (uint32_t i = 0; i < sf_degree(successors, index); i++) {
        uint32_t to = sf_neighbour(successors, index, i);

        if ((structure->notes[to].order <= structure->notes[index].order) == backward &&
            !(backward ? check_back_edge(structure, index, to) : check_forward_edge(structure, index, to)))
            return false;
    }
    return true;
}

static bool check_block(const struct structure *structure, uint32_t index)
{
    const struct sf_spv_block *block = &structure->cfg->blocks[index];

    if (sf_spv_is_loop_header(block) && !structure->notes[index].back_edge)
        return report(structure->checker, RULE_STRUCTURE_BACK_EDGE, branch_of(structure, index) - 1,
                      "no block branches back to this loop");
    if (sf_degree(&structure->cfg->graph.successors, index) == 0 && block->construct->in_any_continue)
        return report(structure->checker, RULE_STRUCTURE_CONTINUE, branch_of(structure, index),
                      "ends a path through a continue construct short of its back edge");
    return check_divergence(structure, index) && check_edges(structure, index, false);
}

/* A case comes just ahead of the one that it falls through to. A default that is no case is passed through. */
static bool check_case_order(const struct structure *structure, uint32_t header)
{
    const struct sf_adjacency *successors = &structure->cfg->graph.successors;
    const uint32_t *targets = successors->nodes + successors->first[header];
    uint32_t count = sf_degree(successors, header);
    bool default_is_case = false;

    for (uint32_t i = 1; i < count; i++)
        default_is_case |= targets[i] == targets[0];
    for (uint32_t i = 1; i < count; i++) {
        uint32_t next = i + 1 < count ? targets[i + 1] : SF_NO_NODE;
        uint32_t falls_to = structure->notes[targets[i]].falls_to;

        if (next == targets[i] || targets[i] == structure->cfg->blocks[header].merge)
            continue;
        if (falls_to == targets[0] + 1 && !default_is_case)
            falls_to = structure->notes[targets[0]].falls_to;
        if (falls_to && falls_to - 1 != next)
            return report(structure->checker, RULE_STRUCTURE_FALLTHROUGH, branch_of(structure, header),
                          "case %%%u falls through to %%%u, which is not next in the list",
                          label_of(structure, targets[i]), label_of(structure, falls_to - 1));
    }
    return true;
}

/* The specification looks for back edges from the entry block only. But compilers walk dead code too, and rely on its
 * cycles having loop headers. */
static bool check_dead_cycles(const struct structure *structure, uint32_t root)
{
    const struct sf_spv_cfg *cfg = structure->cfg;
    const struct sf_adjacency *successors = &cfg->structural_graph.successors;
    struct block_notes *notes = structure->notes;

    if (notes[root].search != UNSEEN)
        return true;
    notes[root].caller = SF_NO_NODE;
    for (uint32_t current = root; current != SF_NO_NODE;) {
        uint32_t degree = sf_degree(successors, current), edge = notes[current].next_edge++;

        notes[current].search = edge < degree ? ON_PATH : DONE;
        if (edge == degree) {
            current = notes[current].caller;
            continue;
        }

        uint32_t to = sf_neighbour(successors, current, edge);
        bool is_branch = edge >= degree - sf_degree(&cfg->graph.successors, current);

        if (notes[to].search == ON_PATH && is_branch && !sf_spv_is_loop_header(&cfg->blocks[to]))
            return check_back_edge(structure, current, to);
        if (notes[to].search == UNSEEN) {
            notes[to].caller = current;
            current = to;
        }
    }
    return true;
}

static void check_dead_code(const struct structure *structure)
{
    const struct sf_spv_cfg *cfg = structure->cfg;
    bool sound = true;

    for (uint32_t i = 0; sound && i < cfg->block_count; i++)
        sound = sf_degree(&cfg->structural_graph.predecessors, i) || check_dead_cycles(structure, i);
    for (uint32_t i = 0; sound && i < cfg->block_count; i++)
        sound = check_dead_cycles(structure, i);
}

void sf_spv_check_structure(struct checker *checker, const struct function *function)
{
    const struct sf_spv_cfg *cfg = &function->cfg;
    const uint32_t *order = cfg->structural.reverse_postorder;
    uint32_t count = cfg->structural.reachable_count;
    struct structure structure = {checker, function, cfg,
                                  SF_NEW_ARRAY(checker->arena, struct block_notes, cfg->block_count)};
    bool sound = true;

    for (uint32_t i = 0; sound && i < cfg->block_count; i++)
        sound = cfg->blocks[i].merge == SF_NO_NODE || check_header(&structure, i);
    if (!is_shader(checker))
        return;
    for (uint32_t i = 0; i < count; i++)
        structure.notes[order[i]] = (struct block_notes){.order = i, .search = DONE};
    for (uint32_t i = 0; sound && i < count; i++)
        sound = check_edges(&structure, order[i], true);
    for (uint32_t i = 0; sound && i < count; i++)
        sound = check_block(&structure, order[i]);
    for (uint32_t i = 0; sound && i < count; i++)
        sound = cfg->blocks[order[i]].terminator != SPV_OP_SWITCH || check_case_order(&structure, order[i]);
    if (sound && count < cfg->block_count)
        check_dead_code(&structure);
}
