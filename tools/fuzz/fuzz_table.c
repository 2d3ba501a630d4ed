#include "correlator/diff/diagnose.h"
#include "tools/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct pool *pool = pool_create();
    struct table table;
    struct error error;
    if (table_read(pool, fuzz_file(data, size), &table, &error) && table.placements.count) {
        const struct placement *first = table.placements.items, *last = first + table.placements.count - 1;
        placement_write_yaml(fuzz_sink(), first);
        placements_write_json(fuzz_sink(), first, table.placements.count);
        struct comparison comparison = compare(pool, first, last, TOLERANCE_DEFAULT);
        diagnose(pool, &comparison, last, NULL, false);
    }
    pool_destroy(pool);
    return 0;
}
