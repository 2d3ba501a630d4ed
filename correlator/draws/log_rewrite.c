#include <string.h>

#include "correlator/draws/log.h"

static void read_heading(const struct source *source, const struct draw *draw, shipcap_log_draw *text) {
    const char *line = source->file.bytes + draw->line,
               *end = memchr(line, '\n', source->file.size - draw->line);
    const char *constants = source->file.bytes + draw->constants.start;
    uint64_t keys[KEY_COUNT] = {0};
    log_read_keys(line, end ? end : source->file.bytes + source->file.size, keys);
    if (draw->constants.length)
        log_read_keys(constants, memchr(constants, '(', draw->constants.length), keys);
    text->address = (uint32_t)keys[KEY_VBASE];
    text->stride_words = (uint32_t)keys[keys[KEY_STRIDE] ? KEY_STRIDE : KEY_STRIDE_WORDS];
    text->vertex_count = (uint32_t)keys[KEY_VCOUNT];
    text->index_count = (uint32_t)keys[KEY_INDICES];
    text->primitive = (uint32_t)keys[KEY_PRIM];
    text->first_vertex = (uint32_t)keys[KEY_FIRST];
    text->flags = (uint32_t)keys[KEY_INCOMPLETE];
    text->constant_base = (uint32_t)keys[KEY_BASE];
    text->shader = keys[KEY_VS];
}

static void read_values(struct recording *recording, const struct draw *draw, struct points *points,
                        shipcap_log_draw *text) {
    const struct source *source = recording->sources.items;
    points->count = 0;
    log_points(source, recording->geometries.items[draw->geometry].positions, recording->pool, points,
               &recording->fault);
    text->position_count = points->count < SHIPCAP_LOG_POSITIONS ? points->count : SHIPCAP_LOG_POSITIONS;
    if (text->position_count)
        memcpy(text->positions, points->items, text->position_count * sizeof *points->items);
    text->constant_count = log_constants(source, draw->constants, 0, SHIPCAP_LOG_CONSTANTS,
                                         (float(*)[4])text->constants, &recording->fault);
}

void log_rewrite(struct recording *recording, FILE *out) {
    shipcap_log_output output = {.size = 0};
    output.file = out;
    struct points points = {0};
    for (size_t f = 0, number = 0; f < recording->frames.count; f++) {
        const struct frame *frame = &recording->frames.items[f];
        if (frame->whole)
            shipcap_log_start_frame(&output, number++);
        for (size_t i = frame->first_draw; i < frame->first_draw + frame->draw_count; i++) {
            shipcap_log_draw text;
            read_heading(recording->sources.items, &recording->draws.items[i], &text);
            read_values(recording, &recording->draws.items[i], &points, &text);
            if (recording->fault.status != STATUS_DONE || !shipcap_log_write_draw(&output, &text))
                return;
        }
    }
}
