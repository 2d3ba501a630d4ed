#include <inttypes.h>

#include "correlator/base/columns.h"
#include "correlator/cli/cli.h"
#include "correlator/draws/log.h"

static void summarise_file(const struct recording *recording) {
    const struct source *source = &recording->sources.items[0];
    if (!source->capture) {
        say(stdout, "%s: text log, %zu bytes", source->path, source->file.size);
        return;
    }
    const shipcap_capture_info *info = shipcap_capture_get_info(source->capture);
    if (source->replay)
        say(stdout, "%s: Xenia trace, %zu bytes", source->path, source->file.size);
    else
        say(stdout, "%s: capture, format version %u, %zu bytes", source->path, info->version,
            source->file.size);
    say(stdout,
        "vertex buffers: %zu (%" PRIu64 " bytes); index buffers: %zu (%" PRIu64 " bytes); resolves: %zu",
        info->vertex_buffer_count, info->vertex_bytes, info->index_buffer_count, info->index_bytes,
        info->resolve_count);
    if (info->incomplete_draw_count)
        say(stdout, "%zu draws lack a shader, indices or vertices that could not be read",
            info->incomplete_draw_count);
}

static void summarise_frames(const struct recording *recording, struct pool *pool) {
    const shipcap_capture *capture = recording->sources.items[0].capture;
    struct columns columns = {pool, capture ? "rrrrr" : "rrl", {0}};
    columns_add_row(&columns, capture ? "frame|draws|passes|swap|seconds" : "frame|draws|");
    for (size_t f = 0; f < recording->frames.count; f++) {
        const struct frame *frame = &recording->frames.items[f];
        COLUMNS_ADD(columns, "%zu", f);
        COLUMNS_ADD(columns, "%zu", frame->draw_count);
        if (!capture) {
            COLUMNS_ADD(columns, "%s", frame->whole ? "" : "no FRAME line: these may span frames");
            continue;
        }
        struct map passes = {0};
        for (size_t i = frame->first_draw; i < frame->first_draw + frame->draw_count; i++)
            map_intern(pool, &passes, recording->draws.items[i].target);
        const shipcap_capture_frame *stored = shipcap_capture_get_frame(capture, f);
        COLUMNS_ADD(columns, "%zu", passes.count);
        COLUMNS_ADD(columns, "%" PRIu64, stored->number);
        COLUMNS_ADD(columns, "%.3f",
                    (double)(stored->time_us - shipcap_capture_get_frame(capture, 0)->time_us) / 1e6);
    }
    columns_print(&columns, stdout);
}

static void summarise_shaders(struct recording *recording, struct pool *pool) {
    struct matrices matrices;
    matrices_create(pool, recording, NULL, NULL, &matrices);
    struct columns columns = {pool, "lrl", {0}};
    columns_add_row(&columns, "shader|draws|matrix");
    for (size_t s = 0; s < recording->shaders.count; s++) {
        const struct shader_matrix *shader = matrices_of_shader(&matrices, s);
        COLUMNS_ADD(columns, "0x%016" PRIX64, recording->shaders.items[s].hash);
        COLUMNS_ADD(columns, "%zu", shader->draws.count);
        COLUMNS_ADD(columns, "%s%s%s", shader->description ? shader->description : "",
                    !shader->failure      ? ""
                    : shader->description ? "; for some draws none: "
                                          : "none: ",
                    shader->failure ? shader->failure : "");
    }
    columns_print(&columns, stdout);
}

static void summarise(struct recording *recording, struct pool *pool) {
    summarise_file(recording);
    say(stdout, "%zu frame%s, %zu draw%s, %zu of them distinct in geometry, %zu shader%s",
        recording->frames.count, plural(recording->frames.count), recording->draws.count,
        plural(recording->draws.count), recording->geometries.count, recording->shaders.count,
        plural(recording->shaders.count));
    putchar('\n');
    summarise_frames(recording, pool);
    putchar('\n');
    summarise_shaders(recording, pool);
}

static bool run(const struct request *request, struct error *error) {
    if (request->operands.count != 1)
        return FAIL(error, "dump takes one capture; see shipcap dump --help");
    struct recording recording;
    bool done = recording_open(&recording, request->operands.items, 1, error);
    // main reports a failure to write.
    if (done && request_text(request, OPTION_SUMMARY))
        summarise(&recording, request->pool);
    else if (done && recording.sources.items[0].capture)
        log_print_capture(request->pool, recording.sources.items[0].capture, stdout);
    else if (done)
        log_rewrite(&recording, stdout);
    done = done && recording_check(&recording, error);
    recording_close(&recording);
    return done;
}

const struct command dump_command = {
    .name = "dump",
    .operands = "CAPTURE [--summary]",
    .summary = "Prints a capture as a text log, or says what it holds.",
    .example = "shipcap dump data/demo/capture.shipcap --summary",
    .options = (const enum option_id[]){OPTION_SUMMARY, OPTION_HELP},
    .run = run,
};
