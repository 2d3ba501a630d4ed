// Writes the text log (docs/capture-format.md).
#include "text_log.h"

#include "number_text.h"

enum {
    LOG_POSITIONS = 64,
    LOG_CONSTANTS = 48,
    // Every number with its punctuation, and the rest of the three lines.
    MAX_DRAW_TEXT = (LOG_POSITIONS * 3 + LOG_CONSTANTS * 4) * (SHIPCAP_NUMBER_TEXT_MAX + 4) + 512,
};

typedef struct log_output {
    FILE *file; // NULL: only count
    uint64_t size;
} log_output;

static char *put_vector(char *out, const float *values, size_t count, char *(*put_value)(char *, float)) {
    for (size_t i = 0; i < count; i++) {
        *out++ = i ? ',' : '(';
        out = put_value(out, values[i]);
    }
    *out++ = ')';
    return out;
}

static char *put_field(char *out, const char *key, uint64_t value) {
    return shipcap_put_unsigned(shipcap_put_text(out, key), value);
}

static char *put_heading(char *out, const shipcap_capture_draw *draw, const shipcap_vertex_buffer *buffer) {
    out = shipcap_put_hex(shipcap_put_text(out, "DRAW vbase=0x"), buffer->address, 8);
    out = put_field(out, " stride=", buffer->attribute ? buffer->attribute->stride_words : 0);
    out = put_field(out, " vcount=", buffer->vertex_count);
    out = put_field(out, " indices=", draw->index_count);
    out = put_field(out, " prim=", draw->primitive);
    out = shipcap_put_hex(shipcap_put_text(out, " vs=0x"), draw->shader->hash, 16);
    if (buffer->first_stored)
        out = put_field(out, " first=", buffer->first_stored);
    if (draw->flags)
        out = put_field(out, " incomplete=", draw->flags);
    return shipcap_put_text(out, "\n");
}

static char *put_positions(char *out, const shipcap_vertex_buffer *buffer) {
    float positions[LOG_POSITIONS * 3];
    uint32_t count = buffer->stored_count < LOG_POSITIONS ? buffer->stored_count : LOG_POSITIONS;
    if (!count || !shipcap_vertex_buffer_decode(buffer, buffer->first_stored, count, 3, positions))
        return out;
    out = shipcap_put_text(out, "  pos:");
    for (size_t i = 0; i < count; i++)
        out = put_vector(shipcap_put_text(out, " "), positions + i * 3, 3, shipcap_put_fixed);
    return shipcap_put_text(out, "\n");
}

static char *put_constants(char *out, const shipcap_capture_draw *draw) {
    float constants[LOG_CONSTANTS * 4];
    shipcap_capture_constants(draw, 0, LOG_CONSTANTS, constants);
    out = shipcap_put_text(put_field(out, "  vsconst base=", draw->constant_base), ":");
    for (size_t i = 0; i < LOG_CONSTANTS; i++)
        out = put_vector(shipcap_put_text(put_field(out, " c", i), "="), constants + i * 4, 4,
                         shipcap_put_float);
    return shipcap_put_text(out, "\n");
}

static bool emit(log_output *output, const char *text, const char *end) {
    size_t size = (size_t)(end - text);
    output->size += size;
    return !output->file || fwrite(text, 1, size, output->file) == size;
}

static bool write_frame(const shipcap_capture *capture, size_t index, log_output *output) {
    char text[MAX_DRAW_TEXT];
    if (!emit(output, text, shipcap_put_text(put_field(text, "FRAME ", index), "\n")))
        return false;
    const shipcap_capture_frame *frame = shipcap_capture_get_frame(capture, index);
    for (size_t i = 0; i < frame->draw_count; i++) {
        shipcap_capture_draw draw = shipcap_capture_get_draw(capture, frame->first_draw + i);
        shipcap_vertex_buffer buffer;
        shipcap_capture_position_buffer(&draw, &buffer); // zeroed if there is none
        char *end = put_heading(text, &draw, &buffer);
        end = put_positions(end, &buffer);
        if (!emit(output, text, put_constants(end, &draw)))
            return false;
    }
    return true;
}

bool shipcap_capture_write_log(const shipcap_capture *capture, size_t frame, FILE *out) {
    log_output output = {NULL, 0};
    output.file = out;
    if (frame != SHIPCAP_ALL_FRAMES)
        return write_frame(capture, frame, &output);
    for (size_t i = 0; i < shipcap_capture_get_info(capture)->frame_count; i++)
        if (!write_frame(capture, i, &output))
            return false;
    return true;
}

uint64_t shipcap_log_size(const shipcap_capture *capture, size_t frame) {
    log_output output = {NULL, 0};
    write_frame(capture, frame, &output);
    return output.size;
}
