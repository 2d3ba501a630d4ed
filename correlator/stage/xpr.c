#include "correlator/stage/xpr.h"

#include <inttypes.h>
#include <string.h>

#include "correlator/base/spelling.h"

// The directory's offsets count from ORIGIN.
enum { ORIGIN = 12, FIRST_ENTRY = 16, ENTRY_SIZE = 16 };

#define FAIL_AT_BYTE(format, at, ...) \
    FAIL(error, "%s: offset 0x%zX: " format, stage->path, (size_t)(at), __VA_ARGS__)

static uint64_t word_at(const struct stage *stage, size_t at) {
    const unsigned char *b = stage->bytes + at;
    return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
}

static bool read_entry(struct pool *pool, struct stage *stage, size_t at, struct error *error) {
    uint64_t offset = ORIGIN + word_at(stage, at + 4), size = word_at(stage, at + 8),
             name = ORIGIN + word_at(stage, at + 12);
    if (name >= stage->size)
        return FAIL_AT_BYTE("a resource's name lies at 0x%" PRIX64 ", past the container's end", at + 12,
                            name);
    size_t room = stage->size - (size_t)name;
    if (!memchr(stage->bytes + name, 0, room > MAX_NAME ? MAX_NAME + 1 : room))
        return FAIL_AT_BYTE("a resource's name does not end within %d bytes, or within the container", name,
                            MAX_NAME);
    // The game is Japanese, so a name may be in Shift JIS.
    struct resource resource = {.name = text_printable(pool, (const char *)stage->bytes + name),
                                .offset = (size_t)offset,
                                .size = (size_t)size};
    if (offset + size > stage->size)
        return FAIL_AT_BYTE("resource '%s' ends at 0x%" PRIX64 ", past the container's end", at + 4,
                            resource.name, offset + size);
    for (size_t i = 0; i < 4; i++) {
        unsigned char letter = stage->bytes[at + i];
        resource.tag[i] = (char)(letter >= ' ' && letter <= '~' ? letter : '?');
    }
    LIST_ADD(pool, stage->resources, resource);
    return true;
}

static int compare_resources(const void *first, const void *second) {
    const struct resource *a = first, *b = second;
    return a->offset != b->offset ? ORDER(a->offset, b->offset) : strcmp(a->name, b->name);
}

bool xpr_parse(struct pool *pool, struct stage *stage, struct error *error) {
    if (stage->size < 4 || memcmp(stage->bytes, "XPR2", 4) != 0)
        return FAIL_AT_BYTE("not a container: it does not start with %s (a disc image goes after --game)", 0,
                            "XPR2");
    if (stage->size < FIRST_ENTRY)
        return FAIL_AT_BYTE("cut short within the first %d bytes", stage->size, FIRST_ENTRY);
    uint64_t data_start = ORIGIN + word_at(stage, 4), end = data_start + word_at(stage, 8),
             count = word_at(stage, 12);
    if (end > stage->size)
        return FAIL_AT_BYTE("cut short: the header promises %" PRIu64 " bytes, and there are %zu", 4, end,
                            stage->size);
    if (FIRST_ENTRY + count * ENTRY_SIZE > data_start)
        return FAIL_AT_BYTE("a directory of %" PRIu64 " resources does not fit in the header", 12, count);
    if (count > MAX_RESOURCES)
        return FAIL_AT_BYTE("more than %d resources", 12, MAX_RESOURCES);
    stage->data_start = (size_t)data_start;
    for (size_t i = 0; i < count; i++)
        if (!read_entry(pool, stage, FIRST_ENTRY + i * ENTRY_SIZE, error))
            return false;
    LIST_SORT(stage->resources, compare_resources);
    return true;
}

const struct resource *stage_resource_at(const struct stage *stage, size_t offset) {
    // Backwards, so that of two nested resources the inner one is found.
    for (size_t i = offset < stage->size ? stage->resources.count : 0; i--;) {
        const struct resource *resource = &stage->resources.items[i];
        if (offset >= resource->offset && offset - resource->offset < resource->size)
            return resource;
    }
    return NULL;
}
