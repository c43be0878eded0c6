/* Lists alternate blocks with ifs and loops. Each block's successors are those that the tree implies, and predecessors
 * mirror them. Phis open a block and match its predecessors; a jump closes one. */
#include "core/ir/rules/checker.h"

/* Where control goes from the end of a list, and on each jump. */
struct exits {
    struct sf_ir_node *fall_through;
    struct sf_ir_node *jumps[SF_IR_JUMP_COUNT];
    bool in_loop, in_continue_construct;
};

static enum sf_ir_node_kind kind_of(const struct sf_ir_node *node)
{
    if (node->kind < SF_IR_NODE_KIND_COUNT)
        return node->kind;
    return node->lists[1].first ? SF_IR_IF : node->lists[0].first ? SF_IR_LOOP : SF_IR_BLOCK;
}

static void survey_block(struct sf_ir_checker *checker, struct sf_ir_place *place, const struct exits *exits)
{
    const struct sf_ir_node *block = place->node;

    CHECK(checker, sf_ir_take_number(checker, 'b', block->index), BLOCK_INDEX_UNIQUE, "b%u is declared again",
          block->index);
    if (sf_nir_is_goto(block->last)) {
        memcpy(place->successors, block->last->nir->targets, sizeof place->successors);
    } else if (sf_ir_ends_in_jump(block)) {
        place->successors[0] = block->last->op < SF_IR_JUMP_COUNT ? exits->jumps[block->last->op] : NULL;
    } else if (block->next) {
        place->successors[0] = block->next->lists[0].first;
        place->successors[1] = kind_of(block->next) == SF_IR_IF ? block->next->lists[1].first : NULL;
    } else {
        place->successors[0] = exits->fall_through;
    }
    sf_ir_for_instrs (instr, block) {
        checker->line = instr->line;
        checker->position = ++checker->instr_count;
        if (instr->dest_kind == SF_IR_DEST_SSA)
            sf_ir_survey_value(checker, instr);
    }
    checker->position = 0;
}

static bool is_unstructured(const struct sf_ir_body *body)
{
    return body->function && body->function->nir && body->function->nir->is_unstructured;
}

static void check_neighbours(struct sf_ir_checker *checker, const struct sf_ir_body *body,
                             const struct sf_ir_node *node, bool after_block)
{
    if (is_unstructured(body))
        checker->tree_broken |= !REQUIRE(checker, sf_ir_ends_in_jump(node), JUMP_GOTO,
                                         "b%u ends in no jump, though the function uses gotos", node->index);
    else if (kind_of(node) == SF_IR_BLOCK)
        checker->tree_broken |=
            !REQUIRE(checker, !after_block, TREE_ALTERNATION, "b%u follows another block", node->index);
    else
        checker->tree_broken |= !REQUIRE(checker, after_block && node->next, TREE_ALTERNATION, "has no block %s it",
                                         after_block ? "after" : "before");
}

/* The recursion is as deep as the nesting, which SF_IR_MAX_DEPTH limits. */
static void survey_list(struct sf_ir_checker *checker, const struct sf_ir_body *body, const struct sf_ir_list *list,
                        const struct exits *exits)
{
    uint32_t previous = SF_NO_NODE;

    checker->tree_broken |= !REQUIRE(checker, list->first, TREE_EMPTY_LIST, "has a list with no block in it");
    for (struct sf_ir_node *node = list->first; node; node = node->next) {
        enum sf_ir_node_kind kind = kind_of(node);
        struct exits inner = *exits;

        checker->line = node->line;
        CHECK(checker, node->kind == kind, TREE_KIND, "is of unknown kind %u", node->kind);
        CHECK(checker, node->list == list, TREE_PARENT, "does not point back to the list that holds it");
        check_neighbours(checker, body, node,
                         previous != SF_NO_NODE && checker->places.data[previous].kind == SF_IR_BLOCK);
        sf_vec_push(checker->scratch, &checker->places,
                    (struct sf_ir_place){node,
                                         body,
                                         {0},
                                         kind,
                                         previous,
                                         checker->instr_count + 1,
                                         exits->in_loop,
                                         exits->in_continue_construct});
        sf_map_set(checker->scratch, &checker->by_address, (uintptr_t)node, checker->places.count);
        previous = checker->place = checker->places.count - 1;

        if (kind == SF_IR_BLOCK) {
            survey_block(checker, &sf_vec_last(&checker->places), exits);
        } else if (kind == SF_IR_IF) {
            inner.fall_through = node->next;
            survey_list(checker, body, &node->lists[0], &inner);
            checker->line = node->line;
            survey_list(checker, body, &node->lists[1], &inner);
        } else {
            inner.fall_through = inner.jumps[SF_IR_CONTINUE] = sf_ir_continue_target(node);
            inner.jumps[SF_IR_BREAK] = node->next;
            inner.in_loop = true;
            inner.in_continue_construct = false;
            survey_list(checker, body, &node->lists[0], &inner);
            inner.fall_through = node->lists[0].first;
            inner.in_continue_construct = true;
            if (node->lists[1].first)
                survey_list(checker, body, &node->lists[1], &inner);
        }
    }
}

/* One graph serves all functions, under a root of its own. */
static void build_graph(struct sf_ir_checker *checker)
{
    uint32_t root = checker->places.count;
    sf_edge_vec edges = {0};

    for (uint32_t from = 0; from < root; from++) {
        const struct sf_ir_place *place = &checker->places.data[from];

        if (place->node == place->body->nodes.first)
            sf_vec_push(checker->scratch, &edges, (struct sf_edge){root, from});
        for (unsigned i = 0; i < 2; i++) {
            uint32_t to = sf_ir_find_place(checker, place->successors[i]);

            if (to != SF_NO_NODE)
                sf_vec_push(checker->scratch, &edges, (struct sf_edge){from, to});
        }
    }
    checker->graph = sf_graph_build(checker->scratch, root + 1, edges.data, edges.count);
    checker->dominators = sf_dominators_build(checker->scratch, &checker->graph, root);
}

static bool leads_to(const struct sf_ir_node *block, const struct sf_ir_node *successor)
{
    return block->successors[0] == successor || block->successors[1] == successor;
}

/* Notes each edge in `listed`, so that a block with many predecessors is not searched once for each. */
static void check_listed_predecessors(struct sf_ir_checker *checker, const struct sf_ir_node *block, uint8_t *listed)
{
    sf_vec_for (predecessor, &block->predecessors) {
        uint32_t from = sf_ir_find_place(checker, *predecessor);

        if (!leads_to(*predecessor, block))
            sf_ir_breach(checker, SF_IR_RULE_BLOCK_PREDECESSOR_STALE, "lists a predecessor%s that does not lead to it",
                         block->nir ? sf_printf(checker->scratch, ", b%u,", (*predecessor)->index) : "");
        else if (from != SF_NO_NODE)
            listed[from] |= ((*predecessor)->successors[0] == block) | ((*predecessor)->successors[1] == block) << 1;
    }
}

static void check_predecessors(struct sf_ir_checker *checker)
{
    uint8_t *listed = SF_NEW_ARRAY(checker->scratch, uint8_t, checker->places.count);

    sf_vec_for (place, &checker->places) {
        checker->line = place->node->line;
        check_listed_predecessors(checker, place->node, listed);
        if (place->node == place->body->nodes.first)
            check_listed_predecessors(checker, place->body->end_block, listed);
    }
    sf_vec_for (place, &checker->places) {
        const struct sf_ir_node *block = place->node;
        unsigned edges = (block->successors[0] != NULL) | (block->successors[1] != NULL) << 1;
        unsigned unlisted = edges & ~listed[place - checker->places.data];

        /* In NIR the list is printed, on the successor's line. A successor that is nowhere is another rule's. */
        for (unsigned i = 0; block->nir && i < 2; i++) {
            checker->line = unlisted >> i & 1 ? block->successors[i]->line : 0;
            CHECK(checker, !checker->line, BLOCK_PREDECESSOR_MISSING,
                  "b%u leads here, but is not among the predecessors", block->index);
        }
        checker->line = block->line;
        CHECK(checker, block->nir || !unlisted, BLOCK_PREDECESSOR_MISSING,
              "b%u is not among the predecessors of its successor", block->index);
    }
}

void sf_ir_survey_trees(struct sf_ir_checker *checker)
{
    sf_vec_for (function, &checker->shader->functions) {
        const struct sf_ir_body *body = (*function)->body;

        checker->line = (*function)->line;
        /* NIR numbers each function afresh, the end block included. */
        if (body && (*function)->nir) {
            checker->numbers = (struct sf_map){0};
            sf_ir_take_number(checker, 'b', body->end_block->index);
        }
        if (body)
            survey_list(checker, body, &body->nodes,
                        &(struct exits){body->end_block, {[SF_IR_RETURN] = body->end_block}});
    }
    if (!checker->tree_broken) {
        build_graph(checker);
        check_predecessors(checker);
    }
}

static const char *describe_block(struct sf_ir_checker *checker, const struct sf_ir_node *block)
{
    if (!block)
        return "none";
    return block == sf_ir_current_body(checker)->end_block && !block->nir
               ? "end"
               : sf_printf(checker->scratch, "b%u", block->index);
}

static void check_successors(struct sf_ir_checker *checker, const struct sf_ir_place *place)
{
    const struct sf_ir_node *block = place->node;
    struct sf_ir_node *const *found = block->successors, *const *implied = place->successors;

    if (block->nir && block->nir->successors_line)
        checker->line = block->nir->successors_line;
    /* A jump with no target is reported where it stands. */
    if (!implied[0] || !REQUIRE(checker, found[0], BLOCK_SUCCESSOR_MISSING, "b%u has no successor", block->index) ||
        !REQUIRE(checker, found[0] != found[1], BLOCK_SUCCESSOR_REPEATED, "b%u has %s as both of its successors",
                 block->index, describe_block(checker, found[0])))
        return;
    if (found[0] != implied[0] || found[1] != implied[1]) {
        sf_ir_breach(checker, sf_ir_ends_in_jump(block) ? SF_IR_RULE_JUMP_SUCCESSOR : SF_IR_RULE_BLOCK_SUCCESSOR,
                     "b%u has the successors %s and %s, but leads to %s and %s", block->index,
                     describe_block(checker, found[0]), describe_block(checker, found[1]),
                     describe_block(checker, implied[0]), describe_block(checker, implied[1]));
    }
}

/* A driver may lower NIR's Booleans to any size, but it lowers all of them. */
static void check_condition(struct sf_ir_checker *checker, const struct sf_ir_src *condition)
{
    unsigned size = sf_ir_src_bit_size(condition), boolean = checker->shader->nir ? 1 : 32;

    if (!sf_ir_has_shape(checker, condition))
        return;
    CHECK(checker, size == boolean || (checker->shader->nir && !checker->has_one_bit_values), TREE_CONDITION,
          "the condition has %u bits, but a Boolean has %u", size, boolean);
    CHECK(checker, !checker->shader->nir || sf_ir_src_components(condition) == 1, TREE_CONDITION,
          "the condition has %u components, but needs 1", sf_ir_src_components(condition));
}

void sf_ir_check_node(struct sf_ir_checker *checker)
{
    const struct sf_ir_place *place = &checker->places.data[checker->place];
    const struct sf_ir_src *condition = &place->node->condition;

    if (place->kind == SF_IR_BLOCK && !checker->tree_broken)
        check_successors(checker, place);
    if (place->kind == SF_IR_IF) {
        sf_ir_check_src(checker, condition, SF_IR_READ_BY_IF);
        check_condition(checker, condition);
    }
}

static void check_phi_predecessors(struct sf_ir_checker *checker, const struct sf_ir_instr *phi)
{
    const struct sf_ir_place *place = &checker->places.data[checker->place];
    const struct sf_adjacency *predecessors = &checker->graph.predecessors;
    uint32_t count = place->node == place->body->nodes.first ? 0 : sf_degree(predecessors, checker->place);
    struct sf_map named = {0};

    if (!REQUIRE(checker, phi->src_count == count, PHI_SOURCE_COUNT, "has %u sources, but b%u has %u predecessors",
                 phi->src_count, place->node->index, count))
        return;
    for (uint32_t i = 0; i < count; i++)
        sf_map_add(checker->scratch, &named, (uintptr_t)phi->srcs[i].predecessor);
    for (uint32_t i = 0; i < count; i++) {
        const struct sf_ir_node *predecessor = checker->places.data[sf_neighbour(predecessors, checker->place, i)].node;

        CHECK(checker, sf_map_get(&named, (uintptr_t)predecessor), PHI_PREDECESSOR,
              "has no source for the predecessor b%u", predecessor->index);
    }
}

void sf_ir_check_phi(struct sf_ir_checker *checker, const struct sf_ir_instr *phi)
{
    const struct sf_ir_instr *previous = phi->previous;

    CHECK(checker, !previous || previous->kind == SF_IR_PHI || previous->kind >= SF_IR_INSTR_KIND_COUNT, PHI_POSITION,
          "follows an instruction that is no phi");
    CHECK(checker, phi->dest_kind == SF_IR_DEST_SSA, PHI_DESTINATION, "writes a register, but must define a value");
    if (!checker->tree_broken)
        check_phi_predecessors(checker, phi);
    for (uint32_t i = 0; i < phi->src_count; i++) {
        const struct sf_ir_src *src = &phi->srcs[i];

        if (!REQUIRE(checker, src->ssa || !src->reg, PHI_SOURCE_VALUE, "source %u is a register", i) ||
            !sf_ir_has_shape(checker, src) || !sf_ir_dest_has_shape(checker, phi))
            continue;
        CHECK(checker, sf_ir_src_components(src) == sf_ir_dest_components(phi), PHI_SOURCE_COMPONENTS,
              "source %u has %u components, but the result has %u", i, sf_ir_src_components(src),
              sf_ir_dest_components(phi));
        CHECK(checker, sf_ir_src_bit_size(src) == sf_ir_dest_bit_size(phi), PHI_SOURCE_BIT_SIZE,
              "source %u has %u bits, but the result has %u", i, sf_ir_src_bit_size(src), sf_ir_dest_bit_size(phi));
    }
}

static void check_goto(struct sf_ir_checker *checker, const struct sf_ir_instr *jump)
{
    const struct sf_ir_body *body = sf_ir_current_body(checker);

    CHECK(checker, is_unstructured(body) || jump->next, JUMP_GOTO, "is a goto in a function with ifs or loops");
    for (unsigned i = 0; i <= jump->src_count; i++) {
        const struct sf_ir_node *target = jump->nir->targets[i];

        CHECK(checker, target->line && target != body->nodes.first, JUMP_GOTO, "goes to b%u, which %s", target->index,
              target->line ? "starts the function" : "is not declared");
    }
    if (jump->src_count)
        check_condition(checker, jump->srcs);
}

void sf_ir_check_jump(struct sf_ir_checker *checker, const struct sf_ir_instr *jump)
{
    const struct sf_ir_place *place = &checker->places.data[checker->place];

    CHECK(checker, !jump->next, JUMP_POSITION, "is followed by another instruction in its block");
    if (sf_nir_is_goto(jump))
        check_goto(checker, jump);
    else if (REQUIRE(checker, jump->op == SF_IR_RETURN || place->in_loop, JUMP_OUTSIDE_LOOP, "is in no loop"))
        CHECK(checker, jump->op != SF_IR_CONTINUE || !place->in_continue_construct, JUMP_OUTSIDE_LOOP,
              "is in the loop's continue construct, not in its body");
}
