// A hash table from 64-bit keys to indices. All zeros is an empty one.
#ifndef SHIPCAP_BASE_MAP_H
#define SHIPCAP_BASE_MAP_H

#include <stdint.h>

#include "correlator/base/pool.h"

struct map_slot {
    uint64_t key;
    size_t value;
};

struct map {
    struct map_slot *slots;
    size_t count, capacity;
};

// NONE if the key is absent.
size_t map_get(const struct map *map, uint64_t key);
// Stores a value other than NONE, and returns the one that it replaces, or NONE.
size_t map_put(struct pool *pool, struct map *map, uint64_t key, size_t value);
// The key's number in order of first appearance; a new key gets `map->count` as it was before the call.
size_t map_intern(struct pool *pool, struct map *map, uint64_t key);

// Adds one to the key's value, which starts at 0, and returns it.
size_t map_count(struct pool *pool, struct map *map, uint64_t key);

// Both may be small numbers: (3, 0) and (2, 1) give other keys.
static inline uint64_t key_join(uint64_t key, uint64_t more) {
    key = (key * 0xD6E8FEB86659FD93u + more) * 0x9E3779B97F4A7C15u;
    return (key ^ key >> 29) * 0xBF58476D1CE4E5B9u + 1;
}

#endif
