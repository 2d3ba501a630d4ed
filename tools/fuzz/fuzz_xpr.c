#include "correlator/stage/xpr.h"
#include "tools/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct pool *pool = pool_create();
    struct stage stage = {.name = "stage", .path = "stage.xpr", .bytes = data, .size = size};
    struct error error;
    struct ship ship;
    if (xpr_parse(pool, &stage, &error) && stage_ship(pool, &stage, "e106", &ship, &error))
        for (size_t i = 0; i < stage.resources.count; i++) {
            const struct resource *found = stage_resource_at(&stage, stage.resources.items[i].offset);
            if (found && found->size && resource_part(found, &ship) != NONE)
                fputc(data[found->offset + found->size - 1], fuzz_sink());
        }
    pool_destroy(pool);
    return 0;
}
