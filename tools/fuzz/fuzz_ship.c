#include "correlator/place/assemble.h"
#include "tools/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct pool *pool = pool_create();
    struct ship ship;
    struct placement placement;
    struct error error;
    if (ship_open(pool, fuzz_file(data, size), &ship, &error)) {
        // A made-up path must not be opened.
        for (size_t p = 0; p < ship.parts.count; p++)
            for (size_t l = 0; l < ship.parts.items[p].levels.count; l++)
                ship.parts.items[p].levels.items[l].path = NULL;
        if (assemble(pool, &ship, &placement, &error))
            placement_write_yaml(fuzz_sink(), &placement);
    }
    pool_destroy(pool);
    return 0;
}
