// Disjoint sets of the numbers below a count. The lowest number of a set is its root.
#ifndef SHIPCAP_BASE_SETS_H
#define SHIPCAP_BASE_SETS_H

#include "correlator/base/pool.h"

static inline size_t *sets_create(struct pool *pool, size_t count) {
    size_t *parents = POOL_NEW(pool, size_t, count);
    for (size_t i = 0; i < count; i++)
        parents[i] = i;
    return parents;
}

static inline size_t sets_root(size_t *parents, size_t member) {
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static inline void sets_join(size_t *parents, size_t a, size_t b) {
    a = sets_root(parents, a);
    b = sets_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

#endif
