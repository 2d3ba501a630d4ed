// What a table's block becomes when a new placement of its ship is added to it.
#ifndef SHIPCAP_TABLE_MERGE_H
#define SHIPCAP_TABLE_MERGE_H

#include "correlator/table/table.h"

struct merge {
    struct placement placement; // the old entries in their order, then the added ones
    size_t added, improved, replaced, confirmed, unseen;
    const char *anchor; // the part through which the new placement was re-based, or NULL
};

// `path` is the table's, for messages. Refuses a conflict unless `replace` is set.
bool placements_merge(struct pool *pool, const char *path, const struct placement *old,
                      const struct placement *fresh, bool replace, struct merge *merge, struct error *error);

#endif
