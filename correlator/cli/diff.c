#include "correlator/cli/diff_report.h"
#include "correlator/place/assemble.h"

struct sides {
    struct table captured, assembled;
    struct ship ship;
    bool from_rigs;
};

static void set_block(struct pool *pool, struct table *table, const struct placement *placement) {
    struct placement copy = *placement;
    table->placements.count = 0;
    LIST_ADD(pool, table->placements, copy);
}

// Both sides are tables, so --ship only picks a block, and need not name a ship file.
static bool read_tables(const struct request *request, const char *captured, const char *assembled,
                        struct sides *sides, struct error *error) {
    if (!table_read(request->pool, captured, &sides->captured, error) ||
        !table_read(request->pool, assembled, &sides->assembled, error))
        return false;
    const char *id = request_text(request, OPTION_SHIP);
    if (request_text(request, OPTION_REF))
        return FAIL(error, "--ref applies to captures; two tables are re-based on a part that they share");
    if (id && (path_kind(id) == PATH_FILE || ship_bundled_path(request->pool, id))) {
        // Two tables need no parts, so a starting file will do.
        if (!(request_text(request, OPTION_MESHES) ? request_ship(request, &sides->ship, error)
                                                   : ship_open(request->pool, id, &sides->ship, error)))
            return false;
        id = sides->ship.id;
    }
    for (int side = 0; side < 2 && id; side++) {
        struct table *table = side ? &sides->assembled : &sides->captured;
        const struct placement *block = table_need(table, id, error);
        if (!block)
            return false;
        set_block(request->pool, table, block);
    }
    return true;
}

static bool read_sides(const struct request *request, struct sides *sides, struct error *error) {
    const text_list *operands = &request->operands;
    const char *assembled = request_text(request, OPTION_STATIC);
    if (!operands->count)
        return FAIL(error, "diff needs captures or a table; see shipcap diff --help");
    if (operands->count == 2 && !assembled && is_table(operands->items[0]) && is_table(operands->items[1]))
        return read_tables(request, operands->items[0], operands->items[1], sides, error);
    if (operands->count == 1 && assembled && is_table(operands->items[0]))
        return read_tables(request, operands->items[0], assembled, sides, error);

    struct placement placement;
    if (!request_ship(request, &sides->ship, error))
        return false;
    sides->from_rigs = !assembled;
    if (!assembled && !sides->ship.rigs.count)
        return FAIL(error, "%s: the ship has no `rigs:`; give the static side with --static TABLE",
                    sides->ship.path);
    if (!(assembled ? placement_from_table(request->pool, assembled, sides->ship.id, &placement, error)
                    : assemble(request->pool, &sides->ship, &placement, error)))
        return false;
    set_block(request->pool, &sides->assembled, &placement);
    if (!request_placement(request, &sides->ship, &placement, error))
        return false;
    set_block(request->pool, &sides->captured, &placement);
    return true;
}

static bool run(const struct request *request, struct error *error) {
    struct tolerance tolerance;
    struct sides sides = {0};
    if (!request_tolerance(request, &tolerance, error) || !read_sides(request, &sides, error))
        return false;
    outcome_list outcomes = {0};
    bool passed = true;
    for (size_t i = 0; i < sides.captured.placements.count; i++) {
        const struct placement *captured = &sides.captured.placements.items[i],
                               *assembled = table_find(&sides.assembled, captured->ship);
        if (!assembled) {
            NOTE("%s is only in %s", captured->ship, sides.captured.path);
            passed &= !request_text(request, OPTION_REQUIRE_ALL);
            continue;
        }
        struct outcome outcome = {.comparison = compare(request->pool, captured, assembled, tolerance)};
        bool has_rigs = sides.ship.rigs.count && outcome.comparison.differences;
        if (has_rigs && !ship_load_meshes(request->pool, &sides.ship, error))
            return false;
        outcome.diagnosis = diagnose(request->pool, &outcome.comparison, assembled,
                                     has_rigs ? &sides.ship : NULL, sides.from_rigs);
        outcome.passed = outcome.comparison.verified && !outcome.comparison.differences &&
                         !(outcome.comparison.unverified && request_text(request, OPTION_REQUIRE_ALL));
        passed &= outcome.passed;
        LIST_ADD(request->pool, outcomes, outcome);
    }
    for (size_t i = 0; i < sides.assembled.placements.count; i++)
        if (!table_find(&sides.captured, sides.assembled.placements.items[i].ship)) {
            NOTE("%s is only in %s", sides.assembled.placements.items[i].ship, sides.assembled.path);
            passed &= !request_text(request, OPTION_REQUIRE_ALL);
        }
    if (request_text(request, OPTION_JSON))
        outcomes_write_json(&outcomes, stdout);
    else
        outcomes_print(request->pool, &outcomes, stdout);
    if (!outcomes.count)
        return REFUSE(error, "%s and %s share no ship, so nothing is verified", sides.captured.path,
                      sides.assembled.path);
    error->status = STATUS_UNDECIDED;
    return passed;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "CAPTURE...|TABLE [--ship SHIP] [--static TABLE] [OPTION...]",
    .summary = "Holds a static assembly against captures or a baked table, and says why they differ.\n"
               "The static side is the ship's rigs, or --static. Two tables are compared for every ship that "
               "they share.\nThe default tolerance is 1 unit.",
    .example = "shipcap diff data/demo/capture.shipcap --ship demo",
    .options =
        (const enum option_id[]){OPTION_SHIP, OPTION_MESHES, OPTION_STATIC, OPTION_JSON, OPTION_TOLERANCE,
                                 OPTION_BASIS_TOLERANCE, OPTION_REQUIRE_ALL, OPTION_REF, OPTION_ACCEPT,
                                 OPTION_MATRIX, OPTION_REACH, OPTION_STAGE, OPTION_GAME, OPTION_HELP},
    .run = run,
};
