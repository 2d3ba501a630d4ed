#include "correlator/stage/disc.h"

#include <inttypes.h>
#include <string.h>

#define MAGIC "MICROSOFT*XBOX*MEDIA"

enum {
    SECTOR = 2048,
    VOLUME_AT = 0x10000, // into the partition
    MAGIC_SIZE = sizeof MAGIC - 1,
    VOLUME_SIZE = MAGIC_SIZE + 8,
    LINK_UNIT = 4,
    ENTRY_SIZE = 14, // without its name
    FOLDER_BIT = 0x10,
    PADDING = 0xFFFF,
    REACH = 0xFFFF * LINK_UNIT + ENTRY_SIZE + 0xFF, // no link leads to a byte of a directory beyond this
};

#define FAIL_AT_BYTE(format, at, ...) \
    FAIL(error, "%s: offset 0x%" PRIX64 ": " format, disc->path, at, __VA_ARGS__)

static size_t half_at(const unsigned char *bytes) {
    return bytes[0] | (size_t)bytes[1] << 8;
}

// From a sector and a size.
static struct disc_entry extent_at(const struct disc *disc, const unsigned char *bytes) {
    uint64_t sector = half_at(bytes) | half_at(bytes + 2) << 16;
    return (struct disc_entry){.offset = disc->partition + sector * SECTOR,
                               .size = half_at(bytes + 4) | half_at(bytes + 6) << 16};
}

// The range lies in the image.
static const unsigned char *read_range(struct pool *pool, const struct disc *disc, uint64_t offset,
                                       size_t size, struct error *error) {
    struct mapping piece;
    if (disc->bytes)
        return disc->bytes + offset;
    if (!file_map_range(disc->path, offset, size, &piece, error))
        return NULL;
    const unsigned char *copy = memcpy(pool_alloc(pool, size, 1), piece.bytes, size);
    file_unmap(&piece);
    return copy;
}

bool disc_parse(struct pool *pool, struct disc *disc, struct error *error) {
    static const uint64_t partitions[] = {0, 0x0FD90000, 0x02080000, 0x18300000, 0xFB20, 0x20600};
    for (size_t i = 0; i < sizeof partitions / sizeof *partitions; i++) {
        if (partitions[i] + VOLUME_AT + VOLUME_SIZE > disc->size)
            continue;
        const unsigned char *volume = read_range(pool, disc, partitions[i] + VOLUME_AT, VOLUME_SIZE, error);
        if (!volume)
            return false;
        if (memcmp(volume, MAGIC, MAGIC_SIZE) == 0) {
            disc->partition = partitions[i];
            disc->root = extent_at(disc, volume + MAGIC_SIZE);
            disc->root.name = "/";
            disc->root.folder = true;
            return true;
        }
    }
    return FAIL(error,
                "%s: not an Xbox disc image: " MAGIC
                " is not at offset 0x%X of any known partition; a compressed image or a Games on Demand "
                "package must be unpacked first",
                disc->path, VOLUME_AT);
}

bool disc_holds(const struct disc *disc, const struct disc_entry *entry, struct error *error) {
    return entry->offset + entry->size <= disc->size ||
           FAIL_AT_BYTE("'%s' has %" PRIu64 " bytes, but the image ends at 0x%" PRIX64
                        "; it is cut short or damaged",
                        entry->offset, entry->name, entry->size, disc->size);
}

bool disc_list(struct pool *pool, const struct disc *disc, const struct disc_entry *folder,
               disc_listing *listing, struct error *error) {
    *listing = (disc_listing){0};
    if (!folder->size)
        return true;
    size_t size = folder->size < REACH ? (size_t)folder->size : REACH;
    const unsigned char *table =
        disc_holds(disc, folder, error) ? read_range(pool, disc, folder->offset, size, error) : NULL;
    if (!table)
        return false;
    if (size >= 4 && half_at(table) == PADDING && half_at(table + 2) == PADDING)
        return true;

    bool *seen = POOL_NEW(pool, bool, size / LINK_UNIT + 1);
    index_list pending = {0};
    LIST_ADD(pool, pending, 0);
    while (pending.count) {
        size_t link = pending.items[--pending.count], at = link * LINK_UNIT;
        if (at + ENTRY_SIZE > size || at + ENTRY_SIZE + table[at + 13] > size)
            return FAIL_AT_BYTE("an entry runs past the end of directory '%s'", folder->offset + at,
                                folder->name);
        if (seen[link])
            return FAIL_AT_BYTE("the links of directory '%s' lead to this entry twice", folder->offset + at,
                                folder->name);
        seen[link] = true;
        struct disc_entry entry = extent_at(disc, table + at + 4);
        entry.folder = table[at + 12] & FOLDER_BIT;
        entry.name =
            memcpy(pool_alloc(pool, table[at + 13] + 1u, 1), table + at + ENTRY_SIZE, table[at + 13]);
        LIST_ADD(pool, *listing, entry);
        for (size_t side = 0; side < 2; side++)
            if (half_at(table + at + 2 * side))
                LIST_ADD(pool, pending, half_at(table + at + 2 * side));
    }
    return true;
}
