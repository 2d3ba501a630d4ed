#include "tools/title/burst.h"
#include "tools/title/outputs.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *xex, *truth, *meshes, *capture, *frame, *shader;
} Options;

static void print_usage(FILE *stream) {
    fprintf(stream,
            "usage: shipcap-title OPTION...\n"
            "Writes the test title, a small Xbox 360 program that flies the ship \"demo\".\n\n"
            "  --xex FILE      the program, to open in Xenia\n"
            "  --truth FILE    where the ship's parts are, as a JSON placement table\n"
            "  --meshes DIR    the ship's meshes, as OBJ files\n"
            "  --capture DIR   a capture of the title, made by the hook with no emulator\n"
            "  --frame N       the frame at which --capture starts, from 0 (the default) to %d\n"
            "  --shader NAME   the shape of the vertex shaders, for --xex, --capture and --truth\n"
            "  --list-shaders  the names that --shader takes\n"
            "  --help          this text\n"
            "\nExample:\n  shipcap-title --xex demo.xex --truth truth.json\n",
            FRAME_COUNT - 1);
}

static _Noreturn void reject_usage(void) {
    print_usage(stderr);
    exit(2);
}

static Options parse_options(int argc, char **argv) {
    enum { HELP = 6, LIST_SHADERS };
    static const struct option NAMES[] = {{"xex", required_argument, NULL, 0},
                                          {"truth", required_argument, NULL, 1},
                                          {"meshes", required_argument, NULL, 2},
                                          {"capture", required_argument, NULL, 3},
                                          {"frame", required_argument, NULL, 4},
                                          {"shader", required_argument, NULL, 5},
                                          {"list-shaders", no_argument, NULL, LIST_SHADERS},
                                          {"help", no_argument, NULL, HELP},
                                          {0}};
    Options options = {0};
    const char **values[] = {&options.xex,     &options.truth, &options.meshes,
                             &options.capture, &options.frame, &options.shader};
    for (int option; (option = getopt_long(argc, argv, "", NAMES, NULL)) != -1;) {
        if (option == '?')
            reject_usage();
        if (option == HELP) {
            print_usage(stdout);
            exit(0);
        }
        if (option == LIST_SHADERS) {
            variants_print(stdout);
            exit(0);
        }
        if (!*optarg)
            title_fail("--%s needs a value", NAMES[option].name);
        *values[option] = optarg;
    }
    if (optind < argc)
        title_fail("unexpected argument \"%s\"; see --help", argv[optind]);
    if (options.frame && !options.capture)
        title_fail("--frame needs --capture");
    if (!options.xex && !options.truth && !options.meshes && !options.capture)
        reject_usage();
    return options;
}

static int parse_frame(const char *text) {
    char *end;
    long frame = strtol(text, &end, 10);
    if (*end || frame < 0 || frame >= FRAME_COUNT)
        title_fail("--frame takes a number from 0 to %d, not \"%s\"", FRAME_COUNT - 1, text);
    return (int)frame;
}

int main(int argc, char **argv) {
    Options options = parse_options(argc, argv);
    int frame = options.frame ? parse_frame(options.frame) : 0;
    const Variant *variant = options.shader ? variant_find(options.shader) : variant_default();
    if (!variant)
        title_fail("there is no shader \"%s\"; see --list-shaders", options.shader);
    if (options.xex)
        output_xex(options.xex, variant);
    if (options.truth)
        output_truth(options.truth, variant);
    if (options.meshes)
        output_meshes(options.meshes);
    if (options.capture) {
        Rendering rendering;
        render_loop(&rendering, variant);
        burst_capture(&rendering, frame, options.capture);
        free(rendering.data.bytes);
    }
    return 0;
}
