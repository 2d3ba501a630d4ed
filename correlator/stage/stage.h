// One of the game's XPR2 containers, from a file, an extracted folder or a disc image (docs/game-files.md).
// The inside of its resources is not published, and nothing here depends on it.
#ifndef SHIPCAP_STAGE_STAGE_H
#define SHIPCAP_STAGE_STAGE_H

#include "correlator/base/platform.h"
#include "correlator/ship/ship.h"

struct resource {
    char tag[5];
    const char *name;    // UTF-8 with no control character
    size_t offset, size; // from the container's first byte, and inside it
};

struct stage {
    const char *name;           // such as Stage_S01
    const char *path;           // for messages: the file, or the image and the path inside it
    const unsigned char *bytes; // the container, paged in on demand; not aligned
    size_t size;
    size_t data_start;               // of the data section, which belongs to no resource that we can tell
    LIST(struct resource) resources; // by offset
    struct mapping file;
};

// `name` is a file, or a name such as Stage_S01 to be found under `game`: a disc image or a folder, or NULL
// for $SYLPHEED_ISO. Close the stage even if this fails.
bool stage_open(struct pool *pool, const char *name, const char *game, struct stage *stage,
                struct error *error);
// Accepts a zeroed stage.
void stage_close(struct stage *stage);
// `game`, or else $SYLPHEED_ISO; NULL if neither is set.
const char *stage_game(const char *game);

// The resource in which the byte lies, or NULL.
const struct resource *stage_resource_at(const struct stage *stage, size_t offset);

// The part of `ship` of which the resource is a level (`e106_bdy_04_m` is one of `bdy_04`), or NONE.
size_t resource_part(const struct resource *resource, const struct ship *ship);
// A ship of parts that are only names, from the resources `ID_*`. Fails if there are none.
bool stage_ship(struct pool *pool, const struct stage *stage, const char *id, struct ship *ship,
                struct error *error);

#endif
