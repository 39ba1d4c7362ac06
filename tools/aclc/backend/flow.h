/* A snapshot of a function's control flow. */
#ifndef ACLC_FLOW_H
#define ACLC_FLOW_H

#include "ir.h"
#include "map.h"

typedef struct aclc_node aclc_node;

typedef struct aclc_nodes {
    aclc_node **items;
    size_t count;
} aclc_nodes;

struct aclc_node {
    LLVMBasicBlockRef block;
    size_t index; /* in the flow's order */
    aclc_nodes successors;
    aclc_nodes predecessors;
};

/* The reachable blocks in reverse post-order: every cycle has an edge that does not lead forwards,
 * and there is no other such edge. */
typedef struct aclc_flow {
    aclc_nodes nodes;
    aclc_map by_block;
} aclc_flow;

aclc_flow aclc_flow_of(LLVMValueRef function);
/* NULL for a block that cannot be reached. */
aclc_node *aclc_node_of(const aclc_flow *flow, LLVMBasicBlockRef block);
bool aclc_closes_loop(const aclc_node *node);
/* The set of those blocks that are part of a loop. */
aclc_map aclc_blocks_in_loops(LLVMValueRef function);
/* For each node, the first that every path from it to a return passes; NULL if there is none. */
aclc_node **aclc_post_dominators(const aclc_flow *flow);

#endif
