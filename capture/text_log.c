// Writes the text log (docs/capture-format.md).
#include "text_log.h"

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

static char *put_heading(char *out, const shipcap_log_draw *draw) {
    out = shipcap_put_hex(shipcap_put_text(out, "DRAW vbase=0x"), draw->address, 8);
    out = put_field(out, " stride=", draw->stride_words);
    out = put_field(out, " vcount=", draw->vertex_count);
    out = put_field(out, " indices=", draw->index_count);
    out = put_field(out, " prim=", draw->primitive);
    out = shipcap_put_hex(shipcap_put_text(out, " vs=0x"), draw->shader, 16);
    if (draw->first_vertex)
        out = put_field(out, " first=", draw->first_vertex);
    if (draw->flags)
        out = put_field(out, " incomplete=", draw->flags);
    return shipcap_put_text(out, "\n");
}

static char *put_positions(char *out, const shipcap_log_draw *draw) {
    if (!draw->position_count)
        return out;
    out = shipcap_put_text(out, "  pos:");
    for (size_t i = 0; i < draw->position_count; i++)
        out = put_vector(shipcap_put_text(out, " "), draw->positions + i * 3, 3, shipcap_put_fixed);
    return shipcap_put_text(out, "\n");
}

static char *put_constants(char *out, const shipcap_log_draw *draw) {
    if (!draw->constant_count)
        return out;
    out = shipcap_put_text(put_field(out, "  vsconst base=", draw->constant_base), ":");
    for (size_t i = 0; i < draw->constant_count; i++)
        out = put_vector(shipcap_put_text(put_field(out, " c", i), "="), draw->constants + i * 4, 4,
                         shipcap_put_float);
    return shipcap_put_text(out, "\n");
}

static bool emit(shipcap_log_output *output, const char *text, const char *end) {
    size_t size = (size_t)(end - text);
    output->size += size;
    return !output->file || fwrite(text, 1, size, output->file) == size;
}

bool shipcap_log_start_frame(shipcap_log_output *output, size_t frame) {
    char text[64];
    return emit(output, text, shipcap_put_text(put_field(text, "FRAME ", frame), "\n"));
}

static char *put_draw(char *out, const shipcap_log_draw *draw) {
    return put_constants(put_positions(put_heading(out, draw), draw), draw);
}

bool shipcap_log_write_draw(shipcap_log_output *output, const shipcap_log_draw *draw) {
    char text[SHIPCAP_LOG_DRAW_TEXT_MAX];
    return emit(output, text, put_draw(text, draw));
}

static void describe_draw(const shipcap_capture_draw *draw, shipcap_log_draw *out) {
    shipcap_vertex_buffer buffer;
    shipcap_capture_position_buffer(draw, &buffer); // zeroed if there is none
    out->address = buffer.address;
    out->stride_words = buffer.attribute ? buffer.attribute->stride_words : 0;
    out->vertex_count = buffer.vertex_count;
    out->index_count = draw->index_count;
    out->primitive = draw->primitive;
    out->shader = draw->shader->hash;
    out->first_vertex = buffer.first_stored;
    out->flags = draw->flags;
    out->constant_base = draw->constant_base;
    uint32_t count =
        buffer.stored_count < SHIPCAP_LOG_POSITIONS ? buffer.stored_count : SHIPCAP_LOG_POSITIONS;
    bool decoded =
        count && shipcap_vertex_buffer_decode(&buffer, buffer.first_stored, count, 3, out->positions);
    out->position_count = decoded ? count : 0;
    out->constant_count = SHIPCAP_LOG_CONSTANTS;
    shipcap_capture_constants(draw, 0, SHIPCAP_LOG_CONSTANTS, out->constants);
}

char *shipcap_log_put_captured(char *out, const shipcap_capture *capture, size_t index) {
    shipcap_capture_draw draw = shipcap_capture_get_draw(capture, index);
    shipcap_log_draw text;
    describe_draw(&draw, &text);
    return put_draw(out, &text);
}

static bool write_frame(const shipcap_capture *capture, size_t index, shipcap_log_output *output) {
    const shipcap_capture_frame *frame = shipcap_capture_get_frame(capture, index);
    bool written = shipcap_log_start_frame(output, index);
    for (size_t i = 0; written && i < frame->draw_count; i++) {
        char text[SHIPCAP_LOG_DRAW_TEXT_MAX];
        written = emit(output, text, shipcap_log_put_captured(text, capture, frame->first_draw + i));
    }
    return written;
}

bool shipcap_capture_write_log(const shipcap_capture *capture, size_t frame, FILE *out) {
    shipcap_log_output output = {NULL, 0};
    output.file = out;
    if (frame != SHIPCAP_ALL_FRAMES)
        return write_frame(capture, frame, &output);
    for (size_t i = 0; i < shipcap_capture_get_info(capture)->frame_count; i++)
        if (!write_frame(capture, i, &output))
            return false;
    return true;
}

uint64_t shipcap_log_size(const shipcap_capture *capture, size_t frame) {
    shipcap_log_output output = {NULL, 0};
    write_frame(capture, frame, &output);
    return output.size;
}
