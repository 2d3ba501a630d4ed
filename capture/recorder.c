#include "shipcap_recorder.h"

#include "array.h"
#include "record_store.h"
#include "shader_inputs.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_MAX_FRAME_DRAWS = 250000,
    DEFAULT_MAX_CAPTURE_BYTES = 1 << 30,
    // Of a buffer larger than this, a draw that spans less than the fraction stores only its span. Otherwise
    // each draw from a pool of many megabytes would hash all of it, and copy it whenever any of it changed.
    WHOLE_BUFFER_BYTES = 256 * 1024,
    WHOLE_BUFFER_FRACTION = 8,
};

typedef struct recorded_shader {
    bool decodes;
    uint32_t buffer_count;
    shipcap_buffer_use buffers[XENOS_FETCH_CONSTANT_COUNT];
} recorded_shader;

struct shipcap_recorder {
    shipcap_record_store store;
    shipcap_array shaders; // of recorded_shader, by number
    uint32_t max_frame_draws;
    frame_record frame; // in progress
    size_t frame_count;
    size_t whole_frames_size;

    // The last draw's constants and their numbers. Comparing with them is cheaper than hashing.
    bool has_constants;
    unsigned char constants[FORMAT_BLOCK_COUNT][FORMAT_BLOCK_BYTES];
    uint32_t constant_numbers[FORMAT_BLOCK_COUNT];
};

typedef struct draw_payload {
    draw_record draw;
    draw_buffer buffers[XENOS_FETCH_CONSTANT_COUNT];
} draw_payload;

typedef struct byte_range {
    uint32_t first;
    uint32_t size;
} byte_range;

shipcap_recorder *shipcap_recorder_create(const shipcap_recorder_params *params) {
    shipcap_recorder *recorder = calloc(1, sizeof *recorder);
    if (!recorder)
        return NULL;
    uint64_t limit =
        params && params->max_capture_bytes ? params->max_capture_bytes : DEFAULT_MAX_CAPTURE_BYTES;
    if (!shipcap_store_create(&recorder->store, limit)) {
        shipcap_recorder_destroy(recorder);
        return NULL;
    }
    recorder->max_frame_draws =
        params && params->max_frame_draws ? params->max_frame_draws : DEFAULT_MAX_FRAME_DRAWS;
    recorder->whole_frames_size = recorder->store.size;
    return recorder;
}

void shipcap_recorder_destroy(shipcap_recorder *recorder) {
    if (!recorder)
        return;
    shipcap_store_destroy(&recorder->store);
    free(recorder->shaders.items);
    free(recorder);
}

void shipcap_recorder_warm(shipcap_recorder *recorder, size_t size) {
    enum { SMALLEST_PAGE = 4096 };
    shipcap_region *region = &recorder->store.region;
    shipcap_region_commit(region, size < region->reserved ? size : region->reserved);
    for (size_t at = recorder->store.size; at < region->committed; at += SMALLEST_PAGE)
        region->bytes[at] = 0;
}

// The file has the microcode big-endian, so that the record's checksum is Xenia's hash of the shader.
static uint32_t add_shader(shipcap_recorder *recorder, const shipcap_host_draw *host, uint32_t size,
                           uint64_t hash) {
    uint32_t *words = malloc(size + sizeof *words); // never 0 bytes
    recorded_shader *shader = words ? shipcap_array_push(&recorder->shaders, sizeof *shader) : NULL;
    if (!shader) {
        free(words);
        shipcap_store_stop(&recorder->store, SHIPCAP_ENDING_NO_MEMORY);
        return FORMAT_NONE;
    }
    if (size)
        memcpy(words, host->microcode, size);
    if (host->microcode_order == SHIPCAP_MICROCODE_GUEST_ORDER)
        xenos_swap_words(words, size / 4);
    shipcap_shader_inputs inputs;
    shader->decodes = shipcap_shader_inputs_find(words, size / 4, &inputs);
    shader->buffer_count = inputs.buffer_count;
    memcpy(shader->buffers, inputs.buffers, sizeof shader->buffers);
    xenos_swap_words(words, size / 4);
    uint32_t number = shipcap_store_add(&recorder->store, RECORD_SHADER, hash, words, size);
    free(words);
    return number;
}

// A draw with no usable microcode gets an empty shader.
static uint32_t record_shader(shipcap_recorder *recorder, const shipcap_host_draw *host) {
    bool usable = host->microcode && host->microcode_words <= FORMAT_MAX_MICROCODE_WORDS;
    uint32_t size = usable ? (uint32_t)host->microcode_words * 4 : 0;
    uint64_t hash = size ? shipcap_hash(host->microcode, size) + (uint64_t)host->microcode_order : 0;
    uint32_t number = shipcap_store_find(&recorder->store, RECORD_SHADER, hash, size);
    return number != FORMAT_NONE ? number : add_shader(recorder, host, size, hash);
}

static void record_constants(shipcap_recorder *recorder, const uint32_t *registers, draw_record *draw) {
    uint32_t base = xenos_constant_base(registers[XENOS_SQ_VS_CONST]);
    const unsigned char *constants = (const unsigned char *)&registers[XENOS_FLOAT_CONSTANTS + 4 * base];
    unsigned char padded[sizeof recorder->constants];
    if (base + SHIPCAP_CONSTANT_COUNT > XENOS_FLOAT_CONSTANT_COUNT) {
        // Constants past the last register read as zero.
        memset(padded, 0, sizeof padded);
        constants = memcpy(padded, constants, (size_t)(XENOS_FLOAT_CONSTANT_COUNT - base) * 16);
    }
    for (size_t i = 0; i < FORMAT_BLOCK_COUNT; i++) {
        const unsigned char *block = constants + i * FORMAT_BLOCK_BYTES;
        if (recorder->has_constants && memcmp(recorder->constants[i], block, FORMAT_BLOCK_BYTES) == 0)
            continue;
        memcpy(recorder->constants[i], block, FORMAT_BLOCK_BYTES);
        recorder->constant_numbers[i] =
            shipcap_store_content(&recorder->store, RECORD_CONSTANTS, block, FORMAT_BLOCK_BYTES);
    }
    recorder->has_constants = true;
    memcpy(draw->constants, recorder->constant_numbers, sizeof draw->constants);
    draw->flow = shipcap_store_content(&recorder->store, RECORD_FLOW, &registers[XENOS_BOOL_CONSTANTS],
                                       sizeof(shipcap_flow_constants));
}

static uint32_t record_state(shipcap_recorder *recorder, const uint32_t *registers) {
    shipcap_render_state state;
    state.surface_info = registers[XENOS_RB_SURFACE_INFO];
    state.color_info[0] = registers[XENOS_RB_COLOR_INFO];
    state.blend_control[0] = registers[XENOS_RB_BLENDCONTROL0];
    for (size_t i = 0; i < 3; i++) {
        state.color_info[1 + i] = registers[XENOS_RB_COLOR1_INFO + i];
        state.blend_control[1 + i] = registers[XENOS_RB_BLENDCONTROL1 + i];
    }
    state.depth_info = registers[XENOS_RB_DEPTH_INFO];
    state.mode_control = registers[XENOS_RB_MODECONTROL];
    state.color_mask = registers[XENOS_RB_COLOR_MASK];
    state.depth_control = registers[XENOS_RB_DEPTHCONTROL];
    state.color_control = registers[XENOS_RB_COLORCONTROL];
    state.stencil_ref_mask = registers[XENOS_RB_STENCILREFMASK];
    state.cull_control = registers[XENOS_PA_SU_SC_MODE_CNTL];
    state.clip_control = registers[XENOS_PA_CL_CLIP_CNTL];
    state.viewport_control = registers[XENOS_PA_CL_VTE_CNTL];
    memcpy(state.viewport, &registers[XENOS_PA_CL_VPORT_XSCALE], sizeof state.viewport);
    memcpy(state.screen_scissor, &registers[XENOS_PA_SC_SCREEN_SCISSOR_TL], sizeof state.screen_scissor);
    state.window_offset = registers[XENOS_PA_SC_WINDOW_OFFSET];
    memcpy(state.window_scissor, &registers[XENOS_PA_SC_WINDOW_SCISSOR_TL], sizeof state.window_scissor);
    state.vertex_control = registers[XENOS_PA_SU_VTX_CNTL];
    state.program_control = registers[XENOS_SQ_PROGRAM_CNTL];
    state.vs_constants = registers[XENOS_SQ_VS_CONST];
    state.output_path = registers[XENOS_VGT_OUTPUT_PATH_CNTL];
    state.tessellation = registers[XENOS_VGT_HOS_CNTL];
    return shipcap_store_content(&recorder->store, RECORD_STATE, &state, sizeof state);
}

static const unsigned char *read_guest(const shipcap_host_draw *host, uint64_t address, uint32_t size) {
    if (!size || address + size > XENOS_MEMORY_SIZE || !host->memory)
        return NULL;
    return host->memory(host->memory_user, (uint32_t)address, size);
}

static shipcap_index_registers index_registers_of(const uint32_t *registers) {
    shipcap_index_registers index;
    index.initiator = registers[XENOS_VGT_DRAW_INITIATOR];
    index.dma_base = registers[XENOS_VGT_DMA_BASE];
    index.dma_size = registers[XENOS_VGT_DMA_SIZE];
    index.max_index = registers[XENOS_VGT_MAX_VTX_INDX];
    index.min_index = registers[XENOS_VGT_MIN_VTX_INDX];
    index.offset = registers[XENOS_VGT_INDX_OFFSET];
    index.restart_index = registers[XENOS_VGT_MULTI_PRIM_IB_RESET_INDX];
    return index;
}

// Returns the guest's index buffer, if the draw has one that can be read.
static const unsigned char *record_indices(shipcap_recorder *recorder, const shipcap_host_draw *host,
                                           const shipcap_index_layout *layout, draw_record *draw) {
    draw->indices = FORMAT_NONE;
    if (layout->source == SHIPCAP_INDEX_SOURCE_UNSUPPORTED)
        draw->flags |= SHIPCAP_DRAW_NO_INDICES;
    uint32_t size = layout->count * layout->index_bytes;
    if (!size)
        return NULL;
    const unsigned char *bytes =
        read_guest(host, draw->index_registers.dma_base & ~(layout->index_bytes - 1), size);
    if (bytes)
        draw->indices = shipcap_store_content(&recorder->store, RECORD_INDICES, bytes, size);
    else
        draw->flags |= SHIPCAP_DRAW_NO_INDICES;
    return bytes;
}

// What the draw can fetch of a buffer. Empty if it fetches nothing inside.
static byte_range spanned_range(const shipcap_buffer_use *use, uint32_t buffer_size,
                                const shipcap_index_layout *layout, const unsigned char *indices) {
    uint64_t lowest = UINT32_MAX;
    uint64_t highest = 0;
    for (uint32_t i = 0; i < layout->count; i++) {
        uint32_t index = shipcap_index_at(layout, indices, i);
        if (index == SHIPCAP_INDEX_RESTART)
            continue;
        lowest = index < lowest ? index : lowest;
        highest = index > highest ? index : highest;
    }
    uint64_t first = lowest * use->stride_words * 4;
    uint64_t end = (highest * use->stride_words + use->reach_words) * 4;
    end = end < buffer_size ? end : buffer_size;
    byte_range range = {0, 0};
    if (first < end) {
        range.first = (uint32_t)first;
        range.size = (uint32_t)(end - first);
    }
    return range;
}

static byte_range range_to_store(const shipcap_buffer_use *use, const draw_buffer *buffer, uint32_t flags,
                                 const shipcap_index_layout *layout, const unsigned char *indices) {
    byte_range whole = {0, 0};
    // Types 1 and 3 are vertex buffers; 0 and 2 are textures.
    whole.size = buffer->fetch[0] & 1 ? xenos_fetch_bytes(buffer->fetch) : 0;
    if (whole.size <= WHOLE_BUFFER_BYTES || !use->by_vertex_index || flags & SHIPCAP_DRAW_NO_INDICES)
        return whole;
    byte_range span = spanned_range(use, whole.size, layout, indices);
    return span.size < whole.size / WHOLE_BUFFER_FRACTION ? span : whole;
}

static void record_geometry(shipcap_recorder *recorder, const shipcap_host_draw *host,
                            const recorded_shader *shader, draw_payload *payload) {
    draw_record *draw = &payload->draw;
    draw->index_registers = index_registers_of(host->registers);
    shipcap_index_layout layout =
        shipcap_index_layout_of(&draw->index_registers, host->registers[XENOS_PA_SU_SC_MODE_CNTL]);
    const unsigned char *indices = record_indices(recorder, host, &layout, draw);

    // All ranges are chosen first, since the indices are the host's to take back at the next read.
    byte_range ranges[XENOS_FETCH_CONSTANT_COUNT];
    uint32_t count = draw->buffer_count = shader->buffer_count;
    for (uint32_t i = 0; i < count; i++) {
        draw_buffer *buffer = &payload->buffers[i];
        buffer->fetch_constant = shader->buffers[i].fetch_constant;
        memcpy(buffer->fetch, &host->registers[XENOS_FETCH_CONSTANTS + 2 * buffer->fetch_constant],
               sizeof buffer->fetch);
        ranges[i] = range_to_store(&shader->buffers[i], buffer, draw->flags, &layout, indices);
    }
    for (uint32_t i = 0; i < count; i++) {
        draw_buffer *buffer = &payload->buffers[i];
        uint64_t address = (uint64_t)xenos_fetch_address(buffer->fetch) + ranges[i].first;
        const unsigned char *bytes = read_guest(host, address, ranges[i].size);
        buffer->first_byte = ranges[i].first;
        buffer->vertices = FORMAT_NONE;
        if (bytes)
            buffer->vertices =
                shipcap_store_content(&recorder->store, RECORD_VERTICES, bytes, ranges[i].size);
        else
            draw->flags |= SHIPCAP_DRAW_NO_VERTICES;
    }
}

bool shipcap_recorder_draw(shipcap_recorder *recorder, const shipcap_host_draw *draw) {
    if (recorder->store.ending != SHIPCAP_ENDING_COMPLETE)
        return false;
    // A resolve arrives as a draw, with the shader and constants of the one before.
    if (xenos_bits(draw->registers[XENOS_RB_MODECONTROL], 0, 3) == XENOS_MODE_RESOLVE) {
        recorder->frame.resolve_count++;
        return true;
    }
    if (recorder->frame.draw_count == recorder->max_frame_draws) {
        shipcap_store_stop(&recorder->store, SHIPCAP_ENDING_DRAW_LIMIT);
        return false;
    }
    draw_payload payload;
    payload.draw.shader = record_shader(recorder, draw);
    if (payload.draw.shader == FORMAT_NONE)
        return false;
    const recorded_shader *shader = (const recorded_shader *)recorder->shaders.items + payload.draw.shader;
    payload.draw.flags = shader->decodes ? 0 : SHIPCAP_DRAW_NO_SHADER;
    payload.draw.resolves_before = recorder->frame.resolve_count;
    payload.draw.state = record_state(recorder, draw->registers);
    record_constants(recorder, draw->registers, &payload.draw);
    record_geometry(recorder, draw, shader, &payload);
    recorder->frame.draw_count++;
    // If any content above could not be stored, the store has stopped and refuses this too.
    size_t size = sizeof payload.draw + payload.draw.buffer_count * sizeof *payload.buffers;
    return shipcap_store_append(&recorder->store, RECORD_DRAW, &payload, (uint32_t)size);
}

bool shipcap_recorder_end_frame(shipcap_recorder *recorder, uint64_t number, uint64_t time_us) {
    recorder->frame.number = number;
    recorder->frame.time_us = time_us;
    if (!shipcap_store_append(&recorder->store, RECORD_FRAME, &recorder->frame, sizeof recorder->frame))
        return false;
    memset(&recorder->frame, 0, sizeof recorder->frame);
    recorder->frame_count++;
    recorder->whole_frames_size = recorder->store.size;
    return true;
}

void shipcap_recorder_stop(shipcap_recorder *recorder, shipcap_capture_ending ending) {
    shipcap_store_stop(&recorder->store, ending);
}

shipcap_capture_ending shipcap_recorder_ending(const shipcap_recorder *recorder) {
    return recorder->store.ending;
}

size_t shipcap_recorder_frame_count(const shipcap_recorder *recorder) {
    return recorder->frame_count;
}

const void *shipcap_recorder_finish(shipcap_recorder *recorder, size_t *size) {
    shipcap_store_finish(&recorder->store, recorder->whole_frames_size);
    *size = recorder->store.size;
    return recorder->store.region.bytes;
}
