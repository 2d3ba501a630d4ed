#include <errno.h>
#include <string.h>

#include "correlator/cli/cli.h"

static const struct command *const commands[] = {&correlate_command, &assemble_command, &diff_command,
                                                 &export_command,    &dump_command,     &discover_command,
                                                 &stage_command,     &locate_command,   NULL};

static void print_usage(FILE *out) {
    fputs("Usage: shipcap COMMAND [OPTION...]\n\n"
          "Recovers where a ship's parts go from the draws that Xenia's F10 hook captured.\n\nCommands:\n",
          out);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(out, "  %-10s %.*s\n", (*command)->name, (int)strcspn((*command)->summary, "\n"),
                (*command)->summary);
    fputs("\n`shipcap COMMAND --help` has the options and an example.\n"
          "Exit status: 0 done; 1 not found, not decidable or different; 2 bad usage or bad input.\n",
          out);
}

static bool run(int count, char **arguments, struct request *request, struct error *error) {
    if (count < 2 || !strcmp(arguments[1], "--help") || !strcmp(arguments[1], "-h") ||
        !strcmp(arguments[1], "help")) {
        print_usage(count < 2 ? stderr : stdout);
        error->status = STATUS_BAD_INPUT;
        return count >= 2;
    }
    const struct command *const *command = commands;
    while (*command && strcmp((*command)->name, arguments[1]) != 0)
        command++;
    if (!*command)
        return FAIL(error, "there is no command \"%s\"; see shipcap --help", arguments[1]);
    if (!request_parse(*command, count - 1, arguments + 1, request, error))
        return false;
    if (!request_text(request, OPTION_HELP))
        return (*command)->run(request, error);
    command_print_help(*command, stdout);
    return true;
}

int main(int count, char **arguments) {
    struct stage stage = {0};
    struct request request = {.pool = pool_create(), .stage = &stage};
    struct error error = {0};
    bool done = run(count, arguments, &request, &error);
    if (fflush(stdout) != 0 || ferror(stdout))
        done = FAIL(&error, "standard output: %s", strerror(errno));
    if (!done && *error.text)
        say(stderr, "shipcap: %s", error.text);
    stage_close(&stage);
    pool_destroy(request.pool);
    return done ? STATUS_DONE : (int)error.status;
}
