#include <string.h>

#include "correlator/cli/cli.h"
#include "packaging/version.h"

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
    fputs("\nOptions:\n"
          "      --version  print the version\n"
          "  -h, --help     print this text\n"
          "\n`shipcap COMMAND --help` has the options and an example.\n"
          "Exit status: 0 done; 1 not found, not decidable or different; 2 bad usage or bad input.\n"
          "\nExample:\n  shipcap correlate data/demo/capture.shipcap --ship demo --emit\n",
          out);
}

int main(int count, char **arguments) {
    struct error error = {.status = STATUS_BAD_INPUT};
    if (count < 2 || !strcmp(arguments[1], "--help") || !strcmp(arguments[1], "-h") ||
        !strcmp(arguments[1], "help")) {
        print_usage(count < 2 ? stderr : stdout);
        return program_finish("shipcap", count >= 2, &error);
    }
    if (!strcmp(arguments[1], "--version")) {
        puts("shipcap " SHIPCAP_VERSION);
        return program_finish("shipcap", true, &error);
    }
    for (const struct command *const *command = commands; *command; command++)
        if (!strcmp((*command)->name, arguments[1]))
            return command_main(*command, count - 1, arguments + 1);
    error_set(&error, STATUS_BAD_INPUT, "there is no command \"%s\"; see shipcap --help", arguments[1]);
    return program_finish("shipcap", false, &error);
}
