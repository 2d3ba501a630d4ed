// Times whole shipcap processes on synthetic captures.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): for nftw
#include <ftw.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "correlator/bench/rows.h"
#include "correlator/bench/timing.h"

static const char usage[] =
    "Usage: bench [--keep FOLDER] [INPUT]\n\n"
    "Times $SHIPCAP_BUILD/shipcap on every input, or on the one named.\n"
    "  --keep FOLDER      leave the inputs and the last outputs there, for profiling\n"
    "  $SHIPCAP_BASELINE  another program with the same command line, timed on the text inputs\n";

struct bench {
    struct pool *pool;
    const char *program, *baseline, *root, *only;
    bool keep;
};

static int remove_item(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(const struct bench *bench, const char *folder) {
    if (!bench->keep)
        nftw(folder, remove_item, 16, FTW_DEPTH | FTW_PHYS);
}

// In a process of its own, since a child's peak memory starts from its parent's.
static bool generate(const struct bench *bench, const struct input *input, const char *folder) {
    pid_t child = fork();
    if (child == 0) {
        struct scene *scene = scene_create(bench->pool, 1);
        input->build(scene);
        scene_write(scene, SCENE_TEXT, folder);
        scene_write(scene, SCENE_BINARY, folder);
        _exit(!input->furnish || input->furnish(bench->pool, folder) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    return child > 0 && timing_wait(child, 0).status == 0;
}

static struct timing time_row(const struct bench *bench, const struct row *row, const char *program,
                              const char *folder, const char *capture) {
    const char *arguments[ROW_WORDS + 2] = {program};
    for (size_t i = 0; i < ROW_WORDS && row->words[i]; i++) {
        const char *word = row->words[i];
        arguments[i + 1] = !strcmp(word, "CAPTURE") ? capture
                           : !strcmp(word, "SHIP")  ? scene_ship_path(bench->pool, folder)
                           : !strncmp(word, "FOLDER/", 7)
                               ? pool_format(bench->pool, "%s/%s", folder, word + 7)
                               : word;
    }
    const char *whose = program == bench->program ? row->words[0] : "baseline";
    return time_process(arguments, pool_format(bench->pool, "%s.%s.txt", capture, whose));
}

static void print_timing(struct timing timing) {
    if (timing.status)
        printf(" %12s %5d", "exit", timing.status);
    else
        printf(" %9.1f %8.0f", timing.seconds * 1e3, (double)timing.bytes / 1e6);
}

// The file that the command mainly reads, if that is no capture: the last that it names.
static const char *main_file(const struct bench *bench, const struct row *row, const char *folder) {
    const char *file = NULL;
    for (size_t i = 0; i < ROW_WORDS && row->words[i]; i++) {
        if (!strcmp(row->words[i], "CAPTURE"))
            return NULL;
        file = strncmp(row->words[i], "FOLDER/", 7)
                   ? file
                   : pool_format(bench->pool, "%s/%s", folder, row->words[i] + 7);
    }
    return file;
}

static bool print_row(const struct bench *bench, const struct row *row, const char *folder,
                      enum scene_form form) {
    const char *file = main_file(bench, row, folder),
               *capture = file ? file : scene_capture_path(bench->pool, folder, 0, form);
    struct timing reading = time_reading(capture),
                  ours = time_row(bench, row, bench->program, folder, capture);
    printf("%-10s %-14s %-7s %8.1f %8.1f", row->name ? row->name : row->words[0], row->input->name,
           file                 ? "-"
           : form == SCENE_TEXT ? "text"
                                : "binary",
           (double)reading.bytes / 1e6, reading.seconds * 1e3);
    print_timing(ours);
    if (bench->baseline && row->has_baseline && form == SCENE_TEXT) {
        struct timing theirs = time_row(bench, row, bench->baseline, folder, capture);
        print_timing(theirs);
        if (!ours.status && !theirs.status)
            printf(" %6.1f", theirs.seconds / ours.seconds);
    }
    putchar('\n');
    fflush(stdout);
    return !ours.status && !reading.status;
}

static bool run_rows(const struct bench *bench) {
    puts("Synthetic captures; the best of several runs. Peak memory counts the pages of mapped files.");
    printf("%-10s %-14s %-7s %8s %8s %9s %8s%s\n", "command", "input", "form", "file MB", "read ms", "ms",
           "peak MB", bench->baseline ? "  baseline  peak MB  ratio" : "");
    fflush(stdout);
    bool good = true;
    for (const struct row *row = rows; row->input; row++) {
        if (bench->only && strcmp(bench->only, row->input->name) != 0)
            continue;
        const char *folder = pool_format(bench->pool, "%s/%s", bench->root, row->input->name);
        if ((row == rows || row[-1].input != row->input) && !generate(bench, row->input, folder)) {
            fprintf(stderr, "bench: cannot generate %s\n", folder);
            return false;
        }
        good &= print_row(bench, row, folder, SCENE_TEXT);
        good &= main_file(bench, row, folder) || print_row(bench, row, folder, SCENE_BINARY);
        if (row[1].input != row->input)
            remove_folder(bench, folder);
    }
    return good;
}

static bool is_input(const char *name) {
    for (const struct row *row = rows; row->input; row++)
        if (!strcmp(name, row->input->name))
            return true;
    fprintf(stderr, "bench: there is no input called %s\n", name);
    return false;
}

static bool parse_arguments(struct bench *bench, int count, char **arguments) {
    static const struct option options[] = {{"keep", required_argument, NULL, 'k'}, {0}};
    for (int code; (code = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        if (code != 'k' || !*optarg)
            return false;
        bench->root = optarg;
        bench->keep = true;
    }
    bench->only = arguments[optind];
    return !bench->only || (optind + 1 == count && is_input(bench->only));
}

int main(int count, char **arguments) {
    struct bench bench = {.baseline = getenv("SHIPCAP_BASELINE")};
    if (!parse_arguments(&bench, count, arguments)) {
        fputs(usage, stderr);
        return 2;
    }
    char temporary[] = "/tmp/shipcap-bench-XXXXXX";
    if (!bench.keep && !(bench.root = mkdtemp(temporary))) {
        perror(temporary);
        return EXIT_FAILURE;
    }
    const char *build = getenv("SHIPCAP_BUILD");
    bench.pool = pool_create();
    bench.program = pool_format(bench.pool, "%s/shipcap", build ? build : "build");
    bool good = run_rows(&bench);
    remove_folder(&bench, bench.root);
    pool_destroy(bench.pool);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
