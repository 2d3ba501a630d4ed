// The command line: what the user asked for, and the commands.
#ifndef SHIPCAP_CLI_CLI_H
#define SHIPCAP_CLI_CLI_H

#include "correlator/model/source.h"

enum option_id {
    OPTION_SHIP,
    OPTION_MESHES,
    OPTION_REF,
    OPTION_MATRIX,
    OPTION_REACH,
    OPTION_EMIT,
    OPTION_JSON,
    OPTION_BAKE,
    OPTION_REPLACE,
    OPTION_SUMMARY,
    OPTION_STAGE,
    OPTION_GAME,
    OPTION_STATIC,
    OPTION_TOLERANCE,
    OPTION_BASIS_TOLERANCE,
    OPTION_REQUIRE_ALL,
    OPTION_WRITE,
    OPTION_ACCEPT,
    OPTION_OUTPUT,
    OPTION_DIFF,
    OPTION_PNG,
    OPTION_BODY,
    OPTION_SCALE,
    OPTION_HELP,
    OPTION_COUNT,
};

struct request {
    struct pool *pool;
    struct stage *stage; // zeroed until request_ship opens it
    text_list operands;
    text_list values[OPTION_COUNT]; // each time that the option was given; "" for a flag
};

struct command {
    const char *name, *operands, *summary, *example;
    bool is_program;               // it is called by its name alone, and not as `shipcap NAME`
    const enum option_id *options; // ends with OPTION_HELP
    // False with `error` filled in, or with an empty text if all has been said.
    bool (*run)(const struct request *request, struct error *error);
};

extern const struct command correlate_command, assemble_command, diff_command, dump_command, discover_command,
    export_command, stage_command, locate_command;

// ---- options.c

// Runs the command or prints its help. `arguments` starts with its name. Returns the exit status.
int command_main(const struct command *command, int count, char **arguments);
// Flushes standard output, reports the error unless `done`, and returns the exit status.
int program_finish(const char *program, bool done, struct error *error);

// NULL if the option was not given.
static inline const char *request_text(const struct request *request, enum option_id option) {
    return request->values[option].count ? request->values[option].items[0] : NULL;
}

// Leaves `value` alone if the option was not given.
bool request_length(const struct request *request, enum option_id option, double *value, struct error *error);
// The defaults, or what --tolerance and --basis-tolerance give.
bool request_tolerance(const struct request *request, struct tolerance *tolerance, struct error *error);
// Fails if both were given.
bool request_exclude(const struct request *request, enum option_id a, enum option_id b, struct error *error);

// ---- inputs.c: what several commands take alike

// --ship and --meshes, and the stage if one is named or the ship can use its own.
bool request_ship(const struct request *request, struct ship *ship, struct error *error);
// --ref, --reach, --matrix and, unless `ship` is NULL, --accept.
bool request_correlate_options(const struct request *request, const struct ship *ship,
                               struct correlate_options *options, struct error *error);

// From the operands: one table, or captures.
bool request_placement(const struct request *request, struct ship *ship, struct placement *placement,
                       struct error *error);

// ---- report.c

// The placement as --emit or --json ask for it. False if neither was given.
bool print_for_programs(const struct request *request, const struct placement *placement);
// A table for people. `levels`, if not NULL, has a text for each entry.
void print_placement(struct pool *pool, const struct ship *ship, const struct placement *placement,
                     const char *const *levels);

#endif
