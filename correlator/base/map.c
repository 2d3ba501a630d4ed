#include "correlator/base/map.h"

#include <string.h>

static struct map_slot *find_slot(const struct map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t at = (size_t)(key_join(0, key) >> 24) & mask;
    while (map->slots[at].value != NONE && map->slots[at].key != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

static struct map_slot *reserve_slot(struct pool *pool, struct map *map, uint64_t key) {
    if (2 * map->count >= map->capacity) {
        struct map old = *map;
        map->capacity = old.capacity ? 4 * old.capacity : 16;
        map->slots = POOL_NEW(pool, struct map_slot, map->capacity);
        memset(map->slots, 0xFF, map->capacity * sizeof *map->slots);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.slots[i].value != NONE)
                *find_slot(map, old.slots[i].key) = old.slots[i];
        pool_release(old.slots);
    }
    return find_slot(map, key);
}

size_t map_get(const struct map *map, uint64_t key) {
    return map->count ? find_slot(map, key)->value : NONE;
}

size_t map_put(struct pool *pool, struct map *map, uint64_t key, size_t value) {
    struct map_slot *slot = reserve_slot(pool, map, key);
    size_t old = slot->value;
    map->count += old == NONE;
    *slot = (struct map_slot){key, value};
    return old;
}

size_t map_intern(struct pool *pool, struct map *map, uint64_t key) {
    struct map_slot *slot = reserve_slot(pool, map, key);
    if (slot->value == NONE)
        *slot = (struct map_slot){key, map->count++};
    return slot->value;
}

size_t map_count(struct pool *pool, struct map *map, uint64_t key) {
    size_t before = map_get(map, key), count = before == NONE ? 1 : before + 1;
    map_put(pool, map, key, count);
    return count;
}
