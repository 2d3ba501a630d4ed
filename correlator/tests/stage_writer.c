#include "correlator/tests/stage_writer.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { SECTOR = 2048, VOLUME_SECTOR = 32 };

static size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

static void put_bytes(unsigned char *at, const void *bytes, size_t size) {
    if (bytes)
        memcpy(at, bytes, size);
}

static void put_big(unsigned char *at, size_t value) {
    for (size_t i = 0; i < 4; i++)
        at[i] = (unsigned char)(value >> (24 - 8 * i));
}

static void put_little(unsigned char *at, size_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        at[i] = (unsigned char)(value >> 8 * i);
}

struct blob xpr_write(struct pool *pool, struct written_resource resources[], size_t count, const void *data,
                      size_t data_size) {
    size_t name = 16 + 16 * count, end = name;
    for (size_t i = 0; i < count; i++)
        end += strlen(resources[i].name) + 1;
    for (size_t i = 0; i < count; i++) {
        resources[i].offset = round_up(end, 16);
        end = resources[i].offset + resources[i].size;
    }
    end = round_up(end, 16);
    unsigned char *bytes = pool_alloc(pool, end + data_size, 1);
    put_bytes(bytes, "XPR2", 4);
    put_big(bytes + 4, end - 12);
    put_big(bytes + 8, data_size);
    put_big(bytes + 12, count);
    for (size_t i = 0; i < count; i++) {
        unsigned char *entry = bytes + 16 + 16 * i;
        put_bytes(entry, resources[i].tag ? resources[i].tag : "XBG7", 4);
        put_big(entry + 4, resources[i].offset - 12);
        put_big(entry + 8, resources[i].size);
        put_big(entry + 12, name - 12);
        put_bytes(bytes + name, resources[i].name, strlen(resources[i].name));
        name += strlen(resources[i].name) + 1;
        put_bytes(bytes + resources[i].offset, resources[i].bytes, resources[i].size);
    }
    put_bytes(bytes + end, data, data_size);
    return (struct blob){bytes, end + data_size};
}

struct image {
    struct pool *pool;
    LIST(unsigned char) bytes;
};

// Returns the offset of whole sectors that hold `size` bytes.
static size_t add_sectors(struct image *image, size_t size, int fill) {
    size_t start = image->bytes.count;
    image->bytes.count += round_up(size, SECTOR);
    LIST_RESERVE(image->pool, image->bytes, image->bytes.count);
    memset(image->bytes.items + start, fill, image->bytes.count - start);
    return start;
}

// A directory's trees are ordered by upper-case names.
static int compare_files(const void *first, const void *second) {
    const char *a = ((const struct written_file *)first)->path,
               *b = ((const struct written_file *)second)->path;
    for (; *a && toupper((unsigned char)*a) == toupper((unsigned char)*b); a++)
        b++;
    return ORDER(*a == '/' ? 0 : toupper((unsigned char)*a), *b == '/' ? 0 : toupper((unsigned char)*b));
}

// The sorted files from `first` up to `last`, whose paths share `depth` bytes: a file or a folder.
struct branch {
    size_t first, last, depth;
    size_t extent; // the offset of the sector and size that are to point at it
};
typedef LIST(struct branch) branch_list;

static void point_at(struct image *image, size_t extent, size_t offset, size_t size) {
    put_little(image->bytes.items + extent, offset / SECTOR, 4);
    put_little(image->bytes.items + extent + 4, size, 4);
}

// The tree is a chain of right links. No entry crosses a sector's end.
static void write_folder(struct image *image, const struct written_file files[], struct branch folder,
                         branch_list *pending) {
    size_t table = add_sectors(image, SECTOR, 0xFF), at = table, previous = NONE;
    for (size_t i = folder.first, next; i < folder.last; i = next) {
        const char *name = files[i].path + folder.depth;
        size_t length = strcspn(name, "/"), size = round_up(14 + length, 4);
        for (next = i + 1; next < folder.last && !strncmp(files[next].path + folder.depth, name, length + 1);)
            next++;
        if (!length)
            continue;
        if (at + size > image->bytes.count)
            at = add_sectors(image, SECTOR, 0xFF);
        unsigned char *entry = image->bytes.items + at;
        put_little(entry, 0, 4);
        entry[12] = name[length] ? 0x10 : 0x20;
        entry[13] = (unsigned char)length;
        put_bytes(entry + 14, name, length);
        if (previous != NONE)
            put_little(image->bytes.items + previous + 2, (at - table) / 4, 2);
        LIST_ADD(image->pool, *pending,
                 (struct branch){i, next, folder.depth + length + !!name[length], at + 4});
        previous = at;
        at += size;
    }
    point_at(image, folder.extent, table, image->bytes.count - table);
}

struct blob disc_write(struct pool *pool, const struct written_file files[], size_t count) {
    static const char magic[] = "MICROSOFT*XBOX*MEDIA";
    struct written_file *sorted = POOL_NEW(pool, struct written_file, count);
    put_bytes((unsigned char *)sorted, files, count * sizeof *files);
    sort_items(sorted, count, sizeof *sorted, compare_files);

    struct image image = {.pool = pool};
    size_t volume = (size_t)VOLUME_SECTOR * SECTOR;
    add_sectors(&image, volume + SECTOR, 0);
    put_bytes(image.bytes.items + volume, magic, strlen(magic));
    put_bytes(image.bytes.items + volume + SECTOR - strlen(magic), magic, strlen(magic));
    branch_list pending = {0};
    LIST_ADD(pool, pending, (struct branch){0, count, 0, volume + strlen(magic)});
    while (pending.count) {
        struct branch branch = pending.items[--pending.count];
        if (!branch.depth || sorted[branch.first].path[branch.depth - 1] == '/') {
            write_folder(&image, sorted, branch, &pending);
            continue;
        }
        struct blob contents = sorted[branch.first].contents;
        size_t start = add_sectors(&image, contents.size, 0);
        put_bytes(image.bytes.items + start, contents.bytes, contents.size);
        point_at(&image, branch.extent, start, contents.size);
    }
    return (struct blob){image.bytes.items, image.bytes.count};
}

bool blob_save(struct blob blob, const char *path, uint64_t offset) {
    FILE *out = fopen(path, "wb");
    if (!out)
        return false;
    bool written =
        fseek(out, (long)offset, SEEK_SET) == 0 && fwrite(blob.bytes, 1, blob.size, out) == blob.size;
    return fclose(out) == 0 && written;
}
