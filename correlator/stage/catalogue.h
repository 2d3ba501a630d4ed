// What the game holds, going by names alone. Everything lives in the caller's pool.
#ifndef SHIPCAP_STAGE_CATALOGUE_H
#define SHIPCAP_STAGE_CATALOGUE_H

#include "correlator/stage/stage.h"

// The containers under `game`, which is as for stage_open: sorted, and without `.xpr`.
bool stage_names(struct pool *pool, const char *game, text_list *names, struct error *error);

enum detail { DETAIL_FULL, DETAIL_MEDIUM, DETAIL_LOW, DETAIL_COUNT };

struct listed_part {
    const char *name;                            // without the ship's prefix
    const struct resource *levels[DETAIL_COUNT]; // each may be NULL
};

struct listed_ship {
    const char *id;
    bool gun;                       // e3NN or e4NN, which ships share
    LIST(struct listed_part) parts; // by name
    text_list graphs;               // the resources `e_rou_ID*`
};

struct catalogue {
    LIST(struct listed_ship) ships; // by id
    size_t others;                  // resources that belong to none of them
};

// Lists the ship `id`, or if that is NULL, all whose id is a letter and three digits.
struct catalogue stage_catalogue(struct pool *pool, const struct stage *stage, const char *id);
// As stage_ship. Fails unless it has from 1 to MAX_PARTS parts.
bool listed_ship_convert(struct pool *pool, const struct stage *stage, const struct listed_ship *listed,
                         struct ship *ship, struct error *error);

#endif
