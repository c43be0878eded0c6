#include "core/base/graph.h"

static struct sf_adjacency group_edges(struct sf_arena *arena, uint32_t node_count, const struct sf_edge *edges,
                                       uint32_t edge_count, bool by_source)
{
    uint32_t *first = SF_NEW_ARRAY(arena, uint32_t, (size_t)node_count + 1 + edge_count);
    uint32_t *nodes = first + node_count + 1;

    for (uint32_t i = 0; i < edge_count; i++)
        first[by_source ? edges[i].from : edges[i].to]++;
    for (uint32_t node = 0; node < node_count; node++)
        first[node + 1] += first[node];
    for (uint32_t i = edge_count; i-- > 0;)
        nodes[--first[by_source ? edges[i].from : edges[i].to]] = by_source ? edges[i].to : edges[i].from;
    return (struct sf_adjacency){first, nodes};
}

struct sf_graph sf_graph_build(struct sf_arena *arena, uint32_t node_count, const struct sf_edge *edges,
                               uint32_t edge_count)
{
    struct sf_graph graph = {.node_count = node_count};

    graph.successors = group_edges(arena, node_count, edges, edge_count, true);
    graph.predecessors = group_edges(arena, node_count, edges, edge_count, false);
    return graph;
}

/* Lengauer and Tarjan's algorithm, whose cost stays near linear on graphs that a fuzzer makes. Vertices are indexed
 * by depth-first number from 1; 0 is none. */
struct vertex {
    uint32_t node, parent, next_successor;
    uint32_t semi, ancestor, best, dominator;
    uint32_t bucket, next_in_bucket;
    uint32_t path; /* links the vertices of a path being compressed */
};

static uint32_t number_vertices(const struct sf_graph *graph, uint32_t root, struct vertex *vertices, uint32_t *number,
                                uint32_t *postorder)
{
    uint32_t count = 1, finished = 0;

    number[root] = 1;
    vertices[1] = (struct vertex){.node = root, .semi = 1, .best = 1};
    for (uint32_t current = 1; current;) {
        struct vertex *vertex = &vertices[current];

        if (vertex->next_successor == sf_degree(&graph->successors, vertex->node)) {
            postorder[finished++] = vertex->node;
            current = vertex->parent;
            continue;
        }
        uint32_t successor = sf_neighbour(&graph->successors, vertex->node, vertex->next_successor++);

        if (!number[successor]) {
            number[successor] = ++count;
            vertices[count] = (struct vertex){.node = successor, .parent = current, .semi = count, .best = count};
            current = count;
        }
    }
    return count;
}

/* The vertex with the lowest semidominator on the path from `start` up to its forest root. */
static uint32_t evaluate(struct vertex *vertices, uint32_t start)
{
    uint32_t pending = 0;

    for (uint32_t v = start; vertices[vertices[v].ancestor].ancestor; v = vertices[v].ancestor) {
        vertices[v].path = pending;
        pending = v;
    }
    for (; pending; pending = vertices[pending].path) {
        struct vertex *vertex = &vertices[pending];
        const struct vertex *above = &vertices[vertex->ancestor];

        if (vertices[above->best].semi < vertices[vertex->best].semi)
            vertex->best = above->best;
        vertex->ancestor = above->ancestor;
    }
    return vertices[start].best;
}

static void find_dominators(const struct sf_graph *graph, struct vertex *vertices, uint32_t count,
                            const uint32_t *number)
{
    for (uint32_t w = count; w > 1; w--) {
        struct vertex *vertex = &vertices[w];
        struct vertex *parent = &vertices[vertex->parent];

        for (uint32_t i = 0; i < sf_degree(&graph->predecessors, vertex->node); i++) {
            uint32_t predecessor = number[sf_neighbour(&graph->predecessors, vertex->node, i)];

            if (predecessor) {
                uint32_t semi = vertices[evaluate(vertices, predecessor)].semi;

                vertex->semi = SF_MIN(vertex->semi, semi);
            }
        }
        vertex->next_in_bucket = vertices[vertex->semi].bucket;
        vertices[vertex->semi].bucket = w;
        vertex->ancestor = vertex->parent;
        for (uint32_t v = parent->bucket; v; v = vertices[v].next_in_bucket) {
            uint32_t lowest = evaluate(vertices, v);

            vertices[v].dominator = vertices[lowest].semi < vertices[v].semi ? lowest : vertex->parent;
        }
        parent->bucket = 0;
    }
    for (uint32_t w = 2; w <= count; w++)
        if (vertices[w].dominator != vertices[w].semi)
            vertices[w].dominator = vertices[vertices[w].dominator].dominator;
}

/* Gives each subtree a contiguous range, so that a dominance query is one comparison. */
static void number_tree(struct sf_dominators *tree, uint32_t *next_free)
{
    for (uint32_t i = tree->reachable_count; i-- > 0;) {
        uint32_t node = tree->reverse_postorder[i];

        tree->subtree[node]++;
        if (i > 0)
            tree->subtree[tree->immediate[node]] += tree->subtree[node];
    }
    for (uint32_t i = 0; i < tree->reachable_count; i++) {
        uint32_t node = tree->reverse_postorder[i];

        if (i > 0) {
            tree->enter[node] = next_free[tree->immediate[node]];
            next_free[tree->immediate[node]] += tree->subtree[node];
        }
        next_free[node] = tree->enter[node] + 1;
    }
}

struct sf_dominators sf_dominators_build(struct sf_arena *arena, const struct sf_graph *graph, uint32_t root)
{
    size_t nodes = graph->node_count;
    uint32_t *arrays = SF_NEW_ARRAY(arena, uint32_t, nodes * 5);
    struct sf_dominators tree = {.immediate = arrays,
                                 .reverse_postorder = arrays + nodes,
                                 .enter = arrays + nodes * 2,
                                 .subtree = arrays + nodes * 3};
    uint32_t *number = arrays + nodes * 4;

    if (nodes == 0)
        return tree;

    struct vertex *vertices = SF_NEW_ARRAY(arena, struct vertex, nodes + 1);
    uint32_t *order = tree.reverse_postorder;
    uint32_t count = number_vertices(graph, root, vertices, number, order);

    for (uint32_t i = 0; i < count / 2; i++) {
        uint32_t node = order[i];

        order[i] = order[count - 1 - i];
        order[count - 1 - i] = node;
    }
    find_dominators(graph, vertices, count, number);
    memset(tree.immediate, 0xff, nodes * sizeof *tree.immediate);
    for (uint32_t w = 2; w <= count; w++)
        tree.immediate[vertices[w].node] = vertices[vertices[w].dominator].node;
    tree.reachable_count = count;
    number_tree(&tree, number);
    return tree;
}
