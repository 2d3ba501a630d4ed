#include <string.h>

#include "correlator/stage/disc.h"
#include "tools/fuzz/target.h"

// The input is an image from its volume descriptor on: nothing reads what comes before.
enum { DESCRIPTOR = 0x10000 };

static void walk(struct pool *pool, const struct disc *disc, const struct disc_entry *folder, int *listings) {
    disc_listing listing = {0};
    struct error error;
    if (--*listings < 0 || !disc_list(pool, disc, folder, &listing, &error))
        return;
    for (size_t i = 0; i < listing.count; i++) {
        const struct disc_entry *entry = &listing.items[i];
        if (entry->folder)
            walk(pool, disc, entry, listings);
        else if (entry->size && disc_holds(disc, entry, &error))
            fputc(disc->bytes[entry->offset + entry->size - 1], fuzz_sink());
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct pool *pool = pool_create();
    unsigned char *image = pool_alloc(pool, DESCRIPTOR + size, 1);
    if (size)
        memcpy(image + DESCRIPTOR, data, size);
    struct disc disc = {.path = "game.iso", .bytes = image, .size = DESCRIPTOR + size};
    struct error error;
    int listings = 16;
    if (disc_parse(pool, &disc, &error))
        walk(pool, &disc, &disc.root, &listings);
    pool_destroy(pool);
    return 0;
}
