// XDVDFS, the file system of a disc image (docs/game-files.md).
#ifndef SHIPCAP_STAGE_DISC_H
#define SHIPCAP_STAGE_DISC_H

#include "correlator/base/platform.h"

struct disc_entry {
    const char *name;      // any bytes but NUL
    uint64_t offset, size; // from the image's first byte; a damaged image may end sooner
    bool folder;
};
typedef LIST(struct disc_entry) disc_listing;

struct disc {
    const char *path;
    const unsigned char *bytes; // the whole image; or NULL, and pieces of `path` are mapped as needed
    uint64_t size;
    uint64_t partition;
    struct disc_entry root;
};

// Fills in a disc of which `path`, `bytes` and `size` are set. There is nothing to close.
bool disc_parse(struct pool *pool, struct disc *disc, struct error *error);
// In no particular order.
bool disc_list(struct pool *pool, const struct disc *disc, const struct disc_entry *folder,
               disc_listing *listing, struct error *error);
// Fails if the image ends before the entry does.
bool disc_holds(const struct disc *disc, const struct disc_entry *entry, struct error *error);

#endif
