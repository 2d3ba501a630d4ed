#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "correlator/cli/cli.h"

// getopt_long returns this plus the option's id, which keeps clear of the letters.
#define FIRST_CODE 256

static const struct {
    const char *name, *value, *help;
    char letter;
    bool repeats;
} options[OPTION_COUNT] = {
    [OPTION_SHIP] = {"ship", "SHIP", .help = "a ship file, or a ship's id, such as demo"},
    [OPTION_MESHES] = {"meshes", "DIR",
                       .help = "take the files SHIP_* in DIR as the parts, with no ship file"},
    [OPTION_REF] = {"ref", "PART", .help = "base the result on this part (a name, or a piece of one)"},
    [OPTION_MATRIX] = {"matrix", "[HASH=]REGS",
                       .help = "where the matrix is: c0..c3, c0..c2, or c4..c7,columns", .repeats = true},
    [OPTION_REACH] = {"reach", "UNITS", .help = "how far a part may stand clear of the others"},
    [OPTION_EMIT] = {"emit", .help = "print a YAML block for a placement table"},
    [OPTION_JSON] = {"json", .help = "print JSON"},
    [OPTION_BAKE] = {"bake", "TABLE", .help = "merge the placement into this table"},
    [OPTION_REPLACE] = {"replace", .help = "let --bake overwrite entries that disagree"},
    [OPTION_SUMMARY] = {"summary", .help = "say what the capture holds"},
    [OPTION_STATIC] = {"static", "TABLE", .help = "the static assembly, from your own assembler"},
    [OPTION_TOLERANCE] = {"tolerance", "UNITS", .help = "how far translations may differ"},
    [OPTION_BASIS_TOLERANCE] = {"basis-tolerance", "N", .help = "for each element of a basis (default 0.02)"},
    [OPTION_REQUIRE_ALL] = {"require-all", .help = "fail if the capture lacks an instance"},
    [OPTION_WRITE] = {"write", "DIR", .help = "write the files of each ship that is found into this folder"},
    [OPTION_ACCEPT] = {"accept", "PART",
                       .help = "take a part (or `all`) by its count alone; PART=ADDRESS picks a candidate",
                       .repeats = true},
    [OPTION_OUTPUT] = {"output", "FILE", .help = "the model to write, FILE.glb", .letter = 'o'},
    [OPTION_STAGE] = {"stage", "STAGE",
                      .help = "the game's container: an .xpr file, or a name such as Stage_S01"},
    [OPTION_GAME] = {"game", "PATH", .help = "the disc image or extracted folder (default: $SYLPHEED_ISO)"},
    [OPTION_DIFF] = {"diff", .help = "show the static assembly as a ghost over the capture"},
    [OPTION_PNG] = {"png", "FILE", .help = "write a sheet of four views, and open no window"},
    [OPTION_BODY] = {"body", "N|ID", .help = "without --ship: which of the bodies that `discover` lists"},
    [OPTION_SCALE] = {"scale", "N", .help = "multiplies the lengths of the fly mode (default 1)"},
    [OPTION_HELP] = {"help", .help = "print this text", .letter = 'h'},
};

static size_t count_options(const struct command *command) {
    size_t count = 1;
    while (command->options[count - 1] != OPTION_HELP)
        count++;
    return count;
}

static enum option_id option_of_code(int code) {
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (code == FIRST_CODE + (int)id || (options[id].letter && code == options[id].letter))
            return id;
    return OPTION_COUNT;
}

static bool take_option(struct request *request, enum option_id id, const char *value, struct error *error) {
    if (options[id].value && request->values[id].count && !options[id].repeats)
        return FAIL(error, "--%s is given twice", options[id].name);
    if (options[id].value && (!*value || !strncmp(value, "--", 2)))
        return FAIL(error, "--%s needs a value: %s", options[id].name, options[id].value);
    LIST_ADD(request->pool, request->values[id], value);
    return true;
}

static const char *invocation(struct pool *pool, const struct command *command) {
    return pool_format(pool, "%s%s", command->is_program ? "" : "shipcap ", command->name);
}

static bool request_parse(const struct command *command, int count, char **arguments, struct request *request,
                          struct error *error) {
    struct option known[OPTION_COUNT + 1] = {0};
    const char *letters = "-:"; // operands in order, and ':' for a missing value
    for (size_t i = 0; i < count_options(command); i++) {
        enum option_id id = command->options[i];
        known[i] = (struct option){options[id].name, options[id].value != NULL, NULL, FIRST_CODE + (int)id};
        if (options[id].letter)
            letters = pool_format(request->pool, "%s%c%s", letters, options[id].letter,
                                  options[id].value ? ":" : "");
    }
    for (int code; (code = getopt_long(count, arguments, letters, known, NULL)) != -1;) {
        if (code == 1)
            LIST_ADD(request->pool, request->operands, optarg);
        else if (code == '?' && optopt > 0 && optopt < FIRST_CODE)
            return FAIL(error, "%s has no option -%c; see %s --help", command->name, optopt,
                        invocation(request->pool, command));
        else if (code == '?')
            return FAIL(error, "%s has no option %s; see %s --help", command->name, arguments[optind - 1],
                        invocation(request->pool, command));
        else if (!take_option(request, option_of_code(code == ':' ? optopt : code),
                              optarg && code != ':' ? optarg : "", error))
            return false;
    }
    for (int i = optind; i < count; i++)
        LIST_ADD(request->pool, request->operands, arguments[i]);
    return true;
}

static void print_help(struct pool *pool, const struct command *command, FILE *out) {
    fprintf(out, "Usage: %s %s\n\n%s\n\nOptions:\n", invocation(pool, command), command->operands,
            command->summary);
    for (size_t i = 0; i < count_options(command); i++) {
        enum option_id id = command->options[i];
        int width = options[id].letter ? fprintf(out, "  -%c, ", options[id].letter) : fprintf(out, "      ");
        width += fprintf(out, "--%s %s", options[id].name, options[id].value ? options[id].value : "");
        fprintf(out, "%*s%s\n", 30 - width, "", options[id].help);
    }
    fprintf(out, "\nExample:\n  %s\n", command->example);
}

int program_finish(const char *program, bool done, struct error *error) {
    if (fflush(stdout) != 0 || ferror(stdout))
        done = FAIL(error, "standard output: %s", strerror(errno));
    if (!done && *error->text)
        say(stderr, "%s: %s", program, error->text);
    return done ? STATUS_DONE : (int)error->status;
}

int command_main(const struct command *command, int count, char **arguments) {
    struct stage stage = {0};
    struct request request = {.pool = pool_create(), .stage = &stage};
    struct error error = {0};
    bool done = request_parse(command, count, arguments, &request, &error);
    if (done && request_text(&request, OPTION_HELP))
        print_help(request.pool, command, stdout);
    else if (done)
        done = command->run(&request, &error);
    int status = program_finish(command->is_program ? command->name : "shipcap", done, &error);
    stage_close(&stage);
    pool_destroy(request.pool);
    return status;
}

bool request_length(const struct request *request, enum option_id option, double *value,
                    struct error *error) {
    const char *text = request_text(request, option);
    char *end = NULL;
    if (text)
        *value = strtod(text, &end);
    if (text && (*end || !(*value > 0) || !isfinite(*value)))
        return FAIL(error, "--%s takes a number above 0, such as 0.5, not \"%s\"", options[option].name,
                    text);
    return true;
}

bool request_tolerance(const struct request *request, struct tolerance *tolerance, struct error *error) {
    *tolerance = TOLERANCE_DEFAULT;
    return request_length(request, OPTION_TOLERANCE, &tolerance->translation, error) &&
           request_length(request, OPTION_BASIS_TOLERANCE, &tolerance->basis, error);
}

bool request_exclude(const struct request *request, enum option_id a, enum option_id b, struct error *error) {
    if (request_text(request, a) && request_text(request, b))
        return FAIL(error, "give --%s or --%s, not both", options[a].name, options[b].name);
    return true;
}
