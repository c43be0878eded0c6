/* Directed graphs over nodes numbered from 0, and their dominator trees. Nothing here recurses. */
#ifndef SF_BASE_GRAPH_H
#define SF_BASE_GRAPH_H

#include "core/base/vec.h"

#define SF_NO_NODE UINT32_MAX

struct sf_edge {
    uint32_t from, to;
};

typedef SF_VEC(struct sf_edge) sf_edge_vec;

/* The neighbours of node n are nodes[first[n]] up to nodes[first[n + 1]], in the order of the edges. */
struct sf_adjacency {
    uint32_t *first, *nodes;
};

struct sf_graph {
    uint32_t node_count;
    struct sf_adjacency successors, predecessors;
};

struct sf_graph sf_graph_build(struct sf_arena *arena, uint32_t node_count, const struct sf_edge *edges,
                               uint32_t edge_count);

static inline struct sf_graph sf_graph_reversed(const struct sf_graph *graph)
{
    return (struct sf_graph){graph->node_count, graph->predecessors, graph->successors};
}

static inline uint32_t sf_degree(const struct sf_adjacency *adjacency, uint32_t node)
{
    return adjacency->first[node + 1] - adjacency->first[node];
}

static inline uint32_t sf_neighbour(const struct sf_adjacency *adjacency, uint32_t node, uint32_t index)
{
    return adjacency->nodes[adjacency->first[node] + index];
}

struct sf_dominators {
    uint32_t *immediate;         /* SF_NO_NODE for the root and for unreachable nodes */
    uint32_t *reverse_postorder; /* the reachable nodes */
    uint32_t reachable_count;
    uint32_t *enter, *subtree; /* position in a preorder walk of the tree, and subtree size (0 if unreachable) */
};

struct sf_dominators sf_dominators_build(struct sf_arena *arena, const struct sf_graph *graph, uint32_t root);

static inline bool sf_reachable(const struct sf_dominators *dominators, uint32_t node)
{
    return dominators->subtree[node] != 0;
}

/* A reachable node dominates itself. False when either node is unreachable. */
static inline bool sf_dominates(const struct sf_dominators *dominators, uint32_t above, uint32_t below)
{
    return sf_reachable(dominators, below) &&
           dominators->enter[below] - dominators->enter[above] < dominators->subtree[above];
}

#endif
