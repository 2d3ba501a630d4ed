#include <string.h>

#include "correlator/base/columns.h"
#include "correlator/cli/cli.h"

bool print_for_programs(const struct request *request, const struct placement *placement) {
    if (request_text(request, OPTION_EMIT))
        placement_write_yaml(stdout, placement);
    else if (request_text(request, OPTION_JSON))
        placements_write_json(stdout, placement, 1);
    return request_text(request, OPTION_EMIT) || request_text(request, OPTION_JSON);
}

static const char *remarks_on(struct pool *pool, const struct entry *entry, const double channels[9]) {
    const char *text = "";
    const struct evidence *evidence = &entry->evidence;
    vec3 scale = {{fabs(channels[6]), channels[7], channels[8]}};
    if (evidence->observations)
        text = pool_format(pool, "; %s, %zu observation%s, spread %s", evidence->validated,
                           evidence->observations, plural(evidence->observations),
                           format_fixed(pool, evidence->spread, 4));
    if (evidence->outliers)
        text = pool_format(pool, "%s; %zu disagreed", text, evidence->outliers);
    if (vec3_distance(scale, (vec3){{1, 1, 1}}) > 2e-3)
        text = pool_format(pool, "%s; scale %s", text, format_vector(pool, scale, 3));
    if (affine_skew(&entry->pose) > 2e-3)
        text = pool_format(pool, "%s; sheared, so see --emit for its basis", text);
    if (entry->articulated)
        text = pool_format(pool, "%s; articulated", text);
    if (entry->has_pivot)
        text = pool_format(pool, "%s, pivot %s", text, format_vector(pool, entry->pivot, 2));
    if (entry->has_axis)
        text = pool_format(pool, "%s, axis %s", text, format_vector(pool, entry->axis, 3));
    if (entry->has_slide)
        text = pool_format(pool, "%s, slides along %s", text, format_vector(pool, entry->slide, 3));
    return *text ? text + 2 : text;
}

static void print_extent(struct pool *pool, const struct ship *ship, const struct placement *placement) {
    struct box extent = placement_extent(placement, ship);
    vec3 size = vec3_sub(extent.high, extent.low);
    if (!box_is_empty(&extent))
        say(stdout, "Extent: %.1f x %.1f x %.1f, from %s to %s", size.v[0], size.v[1], size.v[2],
            format_vector(pool, extent.low, 1), format_vector(pool, extent.high, 1));
}

void print_placement(struct pool *pool, const struct ship *ship, const struct placement *placement,
                     const char *const *levels) {
    say(stdout, "Ship %s%s%s, relative to %s%s", ship->id, ship->title ? ": " : "",
        ship->title ? ship->title : "", placement->reference ? placement->reference : "the root rig",
        placement->ships_seen
            ? pool_format(pool, "; %zu ship%s seen", placement->ships_seen, plural(placement->ships_seen))
            : "");
    struct columns columns = {pool, levels ? "lrrrrrrrlll" : "lrrrrrrrll", {0}};
    columns_add_row(&columns, "part|instance|x|y|z|ry|rx|rz|mirror");
    columns_add_row(&columns, levels ? "level|evidence" : "");
    for (size_t i = 0, instance = 0; i < placement->entries.count; i++) {
        const struct entry *entry = &placement->entries.items[i];
        double channels[9];
        affine_to_channels(&entry->pose, channels);
        instance = i && !strcmp(entry->name, entry[-1].name) ? instance + 1 : 1;
        COLUMNS_ADD(columns, "%s", entry->name);
        COLUMNS_ADD(columns, "%zu", instance);
        for (int k = 0; k < 6; k++)
            COLUMNS_ADD(columns, "%s",
                        k >= 3 && !entry->has_basis ? "?"
                        : k < 3                     ? format_fixed(pool, channels[k], 3)
                                                    : format_fixed(pool, channels[k] * DEGREES, 2));
        COLUMNS_ADD(columns, "%s", !entry->has_basis ? "?" : channels[6] < 0 ? "X" : "-");
        if (levels)
            COLUMNS_ADD(columns, "%s", levels[i]);
        COLUMNS_ADD(columns, "%s", remarks_on(pool, entry, channels));
    }
    putchar('\n');
    columns_print(&columns, stdout);
    puts("\nAngles are in degrees, for Ry * Rx * Rz after the mirror.");
    const char *missing = "";
    for (size_t i = 0; i < placement->missing.count; i++)
        missing = pool_format(pool, "%s, %s", missing, placement->missing.items[i]);
    say(stdout, "Missing: %s", *missing ? missing + 2 : "none");
    for (size_t i = 0; i < placement->undecided.count; i++)
        say(stdout, "Undecided: %s: %s", placement->undecided.items[i].name,
            placement->undecided.items[i].reason);
    print_extent(pool, ship, placement);
}
