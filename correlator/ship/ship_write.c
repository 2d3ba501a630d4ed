#include "correlator/ship/ship_write.h"

#include "correlator/table/write.h"

static void write_level(struct pool *pool, FILE *out, const struct level *level) {
    const char *text = "";
    if (level->vertices)
        text = pool_format(pool, ", vertices: %zu", level->vertices);
    if (level->path)
        text = pool_format(pool, "%s, mesh: %s", text, yaml_string(pool, level->path));
    fprintf(out, "      - {%s}\n", *text ? text + 2 : text);
}

void ship_write_yaml(FILE *out, const struct ship *ship, const char *comment) {
    struct pool *pool = pool_create();
    fprintf(out, "# %s\nship: %s\n", comment, yaml_string(pool, ship->id));
    if (ship->title)
        fprintf(out, "title: %s\n", yaml_string(pool, ship->title));
    if (ship->stage)
        fprintf(out, "stage: %s\n", yaml_string(pool, ship->stage));
    fprintf(out, "reference: %s\nparts:\n", yaml_string(pool, ship->parts.items[ship->reference].name));
    for (size_t p = 0; p < ship->parts.count; p++) {
        const struct part *part = &ship->parts.items[p];
        fprintf(out, "  - name: %s\n", yaml_string(pool, part->name));
        if (part->geometry != p)
            fprintf(out, "    twin_of: %s\n", yaml_string(pool, ship->parts.items[part->geometry].name));
        if (part->count)
            fprintf(out, "    count: %zu\n", part->count);
        if (part->articulated)
            fputs("    articulated: true\n", out);
        if (part->levels.count)
            fputs("    lods:\n", out);
        for (size_t l = 0; l < part->levels.count; l++)
            write_level(pool, out, &part->levels.items[l]);
    }
    pool_destroy(pool);
}
