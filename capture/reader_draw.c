// Reads the draws of an open capture.
#include "reader.h"

#include "vertex_format.h"
#include "xenos.h"

static draw_record record_of(const shipcap_capture_draw *draw) {
    draw_record record;
    memcpy(&record, draw->record, sizeof record);
    return record;
}

shipcap_render_state shipcap_capture_render_state(const shipcap_capture_draw *draw) {
    shipcap_render_state state;
    memcpy(&state, reader_content_of(draw->capture, RECORD_STATE, record_of(draw).state)->bytes,
           sizeof state);
    return state;
}

static shipcap_index_layout index_layout_of(const shipcap_capture_draw *draw) {
    draw_record record = record_of(draw);
    return shipcap_index_layout_of(&record.index_registers, shipcap_capture_render_state(draw).cull_control);
}

shipcap_capture_draw shipcap_capture_get_draw(const shipcap_capture *capture, size_t draw) {
    shipcap_capture_draw result;
    result.capture = capture;
    result.record = ((const unsigned char *const *)capture->draws.items)[draw];
    draw_record record = record_of(&result);
    shipcap_index_layout layout = index_layout_of(&result);
    result.shader = shipcap_capture_get_shader(capture, record.shader);
    result.flags = record.flags;
    result.primitive = layout.primitive;
    result.index_count = layout.count;
    result.indexed = layout.source != SHIPCAP_INDEX_SOURCE_COUNTER;
    result.constant_base = xenos_constant_base(shipcap_capture_render_state(&result).vs_constants);
    result.resolves_before = record.resolves_before;
    return result;
}

void shipcap_capture_constants(const shipcap_capture_draw *draw, uint32_t first, uint32_t count, float *out) {
    draw_record record = record_of(draw);
    while (count && first < SHIPCAP_CONSTANT_COUNT) {
        uint32_t skipped = first % FORMAT_BLOCK_CONSTANTS;
        uint32_t run = FORMAT_BLOCK_CONSTANTS - skipped < count ? FORMAT_BLOCK_CONSTANTS - skipped : count;
        uint32_t block = record.constants[first / FORMAT_BLOCK_CONSTANTS];
        memcpy(out, reader_content_of(draw->capture, RECORD_CONSTANTS, block)->bytes + (size_t)skipped * 16,
               (size_t)run * 16);
        out += (size_t)run * 4;
        first += run;
        count -= run;
    }
    if (count)
        memset(out, 0, (size_t)count * 16);
}

shipcap_flow_constants shipcap_capture_flow_constants(const shipcap_capture_draw *draw) {
    shipcap_flow_constants flow;
    memcpy(&flow, reader_content_of(draw->capture, RECORD_FLOW, record_of(draw).flow)->bytes, sizeof flow);
    return flow;
}

uint64_t shipcap_capture_pass_key(const shipcap_capture_draw *draw) {
    shipcap_render_state state = shipcap_capture_render_state(draw);
    uint32_t mode = xenos_bits(state.mode_control, 0, 3);
    uint32_t words[11];
    words[0] = mode;
    words[1] = state.surface_info;
    words[2] = state.depth_info;
    words[3] = mode == XENOS_MODE_COLOR_DEPTH ? state.color_info[0] : 0; // otherwise it is left over
    words[4] = state.viewport_control;
    memcpy(&words[5], state.viewport, sizeof state.viewport);
    return shipcap_hash(words, sizeof words);
}

// How many vertices, from the buffer's first, have an attribute that starts before word `end`.
static uint32_t vertices_starting_before(const shipcap_attribute *attribute, int64_t end) {
    int64_t words = end - attribute->offset_words;
    if (words <= 0)
        return 0;
    return attribute->stride_words ? (uint32_t)(words - 1) / attribute->stride_words + 1 : 1;
}

// How many have one that ends by byte `end`.
static uint32_t vertices_within(const shipcap_attribute *attribute, uint32_t end) {
    return vertices_starting_before(attribute, (int64_t)(end / 4) + 1 -
                                                   shipcap_vertex_format_find(attribute->format)->words);
}

static uint64_t buffer_key(const shipcap_vertex_buffer *buffer, uint64_t content_hash) {
    const shipcap_attribute *attribute = buffer->attribute;
    uint32_t words[10];
    memcpy(words, &content_hash, sizeof content_hash);
    words[2] = buffer->first_byte;
    words[3] = buffer->vertex_count;
    words[4] = buffer->byte_order;
    words[5] = attribute->format;
    words[6] = attribute->stride_words;
    words[7] = (uint32_t)attribute->offset_words;
    words[8] = (uint32_t)attribute->exponent_bias;
    // These flags mean nothing for floats, and shaders differ in them.
    words[9] = shipcap_vertex_format_find(attribute->format)->is_float
                   ? 0
                   : (attribute->is_signed ? 1u : 0) | (attribute->is_normalized ? 2u : 0) |
                         (attribute->no_zero ? 4u : 0);
    return shipcap_hash(words, sizeof words);
}

static void describe_buffer(const shipcap_capture *capture, const draw_buffer *stored,
                            const shipcap_attribute *attribute, shipcap_vertex_buffer *out) {
    const reader_content *content = reader_content_of(capture, RECORD_VERTICES, stored->vertices);
    out->attribute = attribute;
    out->address = xenos_fetch_address(stored->fetch);
    out->bytes = content->bytes;
    out->first_byte = stored->first_byte;
    out->byte_order = xenos_bits(stored->fetch[1], 0, 2);
    out->vertex_count = vertices_within(attribute, xenos_fetch_bytes(stored->fetch));
    uint32_t first = vertices_starting_before(attribute, stored->first_byte / 4);
    uint32_t end = vertices_within(attribute, stored->first_byte + content->size);
    if (first < end) {
        out->first_stored = first;
        out->stored_count = end - first;
    }
    out->key = buffer_key(out, content->hash);
}

bool shipcap_capture_vertex_buffer(const shipcap_capture_draw *draw, const shipcap_attribute *attribute,
                                   shipcap_vertex_buffer *out) {
    memset(out, 0, sizeof *out);
    uint32_t count = attribute ? record_of(draw).buffer_count : 0;
    for (uint32_t i = 0; i < count; i++) {
        draw_buffer stored = reader_draw_buffer(draw->record, i);
        if (stored.fetch_constant == attribute->fetch_constant && stored.vertices != FORMAT_NONE) {
            describe_buffer(draw->capture, &stored, attribute, out);
            return true;
        }
    }
    return false;
}

bool shipcap_capture_position_buffer(const shipcap_capture_draw *draw, shipcap_vertex_buffer *out) {
    return shipcap_capture_vertex_buffer(draw, draw->shader->position, out);
}

const unsigned char *shipcap_vertex_buffer_bytes(const shipcap_vertex_buffer *buffer, size_t *size) {
    const shipcap_attribute *attribute = buffer->attribute;
    int64_t first_word = (int64_t)buffer->first_stored * attribute->stride_words + attribute->offset_words;
    *size = 0;
    if (!buffer->stored_count)
        return buffer->bytes;
    *size = 4 * ((size_t)(buffer->stored_count - 1) * attribute->stride_words +
                 shipcap_vertex_format_find(attribute->format)->words);
    return buffer->bytes + (4 * first_word - buffer->first_byte);
}

// Empty for a draw that has no index buffer.
static reader_content index_content_of(const shipcap_capture_draw *draw) {
    reader_content none = {NULL, 0, 0};
    uint32_t number = record_of(draw).indices;
    return number == FORMAT_NONE ? none : *reader_content_of(draw->capture, RECORD_INDICES, number);
}

bool shipcap_capture_indices(const shipcap_capture_draw *draw, uint32_t *out) {
    if (draw->flags & SHIPCAP_DRAW_NO_INDICES)
        return false;
    shipcap_index_layout layout = index_layout_of(draw);
    const unsigned char *bytes = index_content_of(draw).bytes;
    for (uint32_t i = 0; i < layout.count; i++)
        out[i] = shipcap_index_at(&layout, bytes, i);
    return true;
}

uint32_t shipcap_capture_index(const shipcap_capture_draw *draw, uint32_t i) {
    if (draw->flags & SHIPCAP_DRAW_NO_INDICES || i >= draw->index_count)
        return SHIPCAP_INDEX_RESTART;
    shipcap_index_layout layout = index_layout_of(draw);
    return shipcap_index_at(&layout, index_content_of(draw).bytes, i);
}

uint64_t shipcap_capture_geometry_key(const shipcap_capture_draw *draw) {
    shipcap_vertex_buffer positions;
    if (draw->flags & SHIPCAP_DRAW_NO_INDICES || !shipcap_capture_position_buffer(draw, &positions))
        return 0;
    shipcap_index_layout layout = index_layout_of(draw);
    uint64_t words[3];
    words[0] = positions.key;
    words[1] = index_content_of(draw).hash;
    words[2] = shipcap_hash(&layout, sizeof layout);
    uint64_t key = shipcap_hash(words, sizeof words);
    return key ? key : 1;
}
