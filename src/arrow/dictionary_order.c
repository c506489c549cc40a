/* Orders the entries of a unified dictionary, by a topological sort in which each dictionary links
 * its consecutive entries. Entries that no dictionary orders stay in order of first appearance. */
#include "arrow/dictionary.h"

struct edge {
    struct node *predecessor;
    const struct edge *next; /* of the same node */
};

struct node {
    const struct edge *edges;
    const struct slice *last_dictionary; /* that contains this entry */
    struct node *parent;                 /* in the depth-first search */
    size_t rank;
    enum { UNVISITED, IN_PROGRESS, RANKED } state;
};

/* An entry that a dictionary repeats counts where it first appears. */
static void link_entries(struct node *nodes, struct edge *edges, const size_t *numbers,
                         const struct entry_list *entries) {
    for (size_t i = 0; i < entries->array_count; i++) {
        const struct slice *dictionary = &entries->arrays[i];
        struct node *predecessor = nullptr;
        for (size_t row = 0; row < dictionary->length; row++) {
            struct node *node = &nodes[*numbers++];
            if (node->last_dictionary == dictionary)
                continue;
            node->last_dictionary = dictionary;
            if (predecessor) {
                *edges = (struct edge){predecessor, node->edges};
                node->edges = edges++;
            }
            predecessor = node;
        }
    }
}

/* Ranks each node after its predecessors, and consumes the edges. A cycle is SIMDC_EINVAL. */
static int64_t rank_nodes(struct node *nodes, size_t count) {
    size_t next_rank = 0;
    for (size_t i = 0; i < count; i++) {
        for (struct node *node = &nodes[i]; node && node->state != RANKED;) {
            node->state = IN_PROGRESS;
            if (!node->edges) {
                node->rank = next_rank++;
                node->state = RANKED;
                node = node->parent;
                continue;
            }
            struct node *predecessor = node->edges->predecessor;
            node->edges = node->edges->next;
            if (predecessor->state == IN_PROGRESS)
                return SIMDC_EINVAL;
            if (predecessor->state == UNVISITED) {
                predecessor->parent = node;
                node = predecessor;
            }
        }
    }
    return 0;
}

int64_t simdc_arrow_order_entries(size_t *numbers, size_t distinct_count,
                                  const struct entry_list *entries) {
    size_t entry_count = count_entries(entries);
    struct node *nodes = simdc_arrow_allocate(entries->memory, distinct_count, sizeof *nodes);
    struct edge *edges = simdc_arrow_allocate(entries->memory, entry_count, sizeof *edges);
    int64_t status = SIMDC_ENOMEM;
    if (nodes && edges) {
        for (size_t i = 0; i < distinct_count; i++)
            nodes[i] = (struct node){};
        link_entries(nodes, edges, numbers, entries);
        status = rank_nodes(nodes, distinct_count);
    }
    for (size_t i = 0; status >= 0 && i < entry_count; i++)
        numbers[i] = nodes[numbers[i]].rank;
    simdc_arrow_free(entries->memory, nodes);
    simdc_arrow_free(entries->memory, edges);
    return status;
}
