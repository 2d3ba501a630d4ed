#include "correlator/place/assemble.h"
#include "correlator/cli/cli.h"

static bool run(const struct request *request, struct error *error) {
    struct ship ship;
    struct placement placement;
    if (request->operands.count)
        return FAIL(error, "assemble takes no \"%s\"; name the ship file with --ship",
                    request->operands.items[0]);
    if (!request_exclude(request, OPTION_EMIT, OPTION_JSON, error) || !request_ship(request, &ship, error) ||
        !assemble(request->pool, &ship, &placement, error))
        return false;
    if (!print_for_programs(request, &placement))
        print_placement(request->pool, &ship, &placement, NULL);
    return true;
}

const struct command assemble_command = {
    .name = "assemble",
    .operands = "--ship SHIP [--emit | --json]",
    .summary = "Places a ship's parts from the rigs of its ship file.",
    .example = "shipcap assemble --ship demo --emit",
    .options = (const enum option_id[]){OPTION_SHIP, OPTION_EMIT, OPTION_JSON, OPTION_STAGE, OPTION_GAME,
                                        OPTION_HELP},
    .run = run,
};
