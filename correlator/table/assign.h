// The assignment problem: pairs rows with columns at the least total cost.
#ifndef SHIPCAP_TABLE_ASSIGN_H
#define SHIPCAP_TABLE_ASSIGN_H

#include "correlator/base/pool.h"

// `costs` is finite, row by row. Returns each row's column; where rows outnumber columns, the rest get NONE.
size_t *assign(struct pool *pool, const double *costs, size_t rows, size_t columns);

#endif
