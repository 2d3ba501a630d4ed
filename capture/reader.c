// Opens a capture. All is checked here, so that nothing which reads an open capture has to.
#include "reader.h"

#include "xenos.h"

#include <stdlib.h>
#include <string.h>

typedef struct parser {
    shipcap_capture *capture;
    const unsigned char *bytes;
    size_t size;
    size_t offset;               // of the record being read
    shipcap_capture_info so_far; // the capture takes it at the end of each frame
    bool ended;
    shipcap_for_each *for_each;
    shipcap_capture_error *error;
} parser;

static bool fail(parser *p, shipcap_capture_fault fault, const char *cause) {
    p->error->fault = fault;
    p->error->offset = p->offset;
    (void)snprintf(p->error->message, sizeof p->error->message, "byte %llu: %s%s",
                   (unsigned long long)p->offset, fault == SHIPCAP_CAPTURE_DAMAGED ? "damaged: " : "", cause);
    return false;
}

static bool damaged(parser *p, const char *cause) {
    return fail(p, SHIPCAP_CAPTURE_DAMAGED, cause);
}

static bool no_memory(parser *p) {
    return fail(p, SHIPCAP_CAPTURE_NO_MEMORY, "out of memory");
}

static bool size_suits(record_type type, uint32_t size) {
    switch (type) {
    case RECORD_SHADER:
        return size % 4 == 0 && size / 4 <= FORMAT_MAX_MICROCODE_WORDS;
    case RECORD_VERTICES:
        return size % 4 == 0;
    case RECORD_INDICES:
        return size % 2 == 0;
    case RECORD_CONSTANTS:
        return size == FORMAT_BLOCK_BYTES;
    case RECORD_FLOW:
        return size >= sizeof(shipcap_flow_constants);
    case RECORD_STATE:
        return size >= sizeof(shipcap_render_state);
    case RECORD_DRAW:
        return size >= sizeof(draw_record);
    case RECORD_FRAME:
        return size >= sizeof(frame_record);
    case RECORD_END:
        return size >= sizeof(end_record);
    }
    return false;
}

static bool read_shader(parser *p, const reader_content *record) {
    shipcap_capture_shader *shader = shipcap_array_push(&p->capture->shaders, sizeof *shader);
    if (!shader || !shipcap_reader_load_shader(record, shader))
        return no_memory(p);
    shader->id = (uint32_t)p->so_far.shader_count++;
    return true;
}

static bool read_content(parser *p, record_type type, const reader_content *record) {
    reader_content *content = shipcap_array_push(&p->capture->contents[type], sizeof *content);
    if (!content)
        return no_memory(p);
    *content = *record;
    if (type == RECORD_VERTICES) {
        p->so_far.vertex_buffer_count++;
        p->so_far.vertex_bytes += record->size;
    } else if (type == RECORD_INDICES) {
        p->so_far.index_buffer_count++;
        p->so_far.index_bytes += record->size;
    }
    return type != RECORD_SHADER || read_shader(p, record);
}

static bool exists(const shipcap_capture *capture, record_type type, uint32_t number) {
    return number < capture->contents[type].count;
}

static bool references_exist(const shipcap_capture *capture, const draw_record *draw) {
    uint32_t highest = 0;
    for (size_t i = 0; i < FORMAT_BLOCK_COUNT; i++)
        highest = draw->constants[i] > highest ? draw->constants[i] : highest;
    return exists(capture, RECORD_CONSTANTS, highest) && exists(capture, RECORD_SHADER, draw->shader) &&
           exists(capture, RECORD_STATE, draw->state) && exists(capture, RECORD_FLOW, draw->flow);
}

static bool indices_fit(const shipcap_capture *capture, const draw_record *draw) {
    if (draw->flags & SHIPCAP_DRAW_NO_INDICES)
        return draw->indices == FORMAT_NONE;
    shipcap_index_layout layout = shipcap_index_layout_of(&draw->index_registers, 0);
    uint32_t size = layout.count * layout.index_bytes;
    if (!size)
        return draw->indices == FORMAT_NONE && layout.source != SHIPCAP_INDEX_SOURCE_UNSUPPORTED;
    return exists(capture, RECORD_INDICES, draw->indices) &&
           reader_content_of(capture, RECORD_INDICES, draw->indices)->size == size;
}

static bool buffers_fit(const shipcap_capture *capture, const draw_record *draw,
                        const reader_content *record) {
    if (draw->buffer_count > XENOS_FETCH_CONSTANT_COUNT ||
        record->size < sizeof *draw + draw->buffer_count * sizeof(draw_buffer))
        return false;
    for (uint32_t i = 0; i < draw->buffer_count; i++) {
        draw_buffer buffer = reader_draw_buffer(record->bytes, i);
        if (buffer.vertices == FORMAT_NONE && draw->flags & SHIPCAP_DRAW_NO_VERTICES)
            continue;
        if (!exists(capture, RECORD_VERTICES, buffer.vertices) || buffer.first_byte % 4)
            return false;
        uint64_t size = reader_content_of(capture, RECORD_VERTICES, buffer.vertices)->size;
        if (buffer.first_byte + size > xenos_fetch_bytes(buffer.fetch))
            return false;
    }
    return true;
}

static bool read_draw(parser *p, const reader_content *record) {
    draw_record draw;
    memcpy(&draw, record->bytes, sizeof draw);
    if (!references_exist(p->capture, &draw))
        return damaged(p, "a draw refers to a record that does not come before it");
    if (!indices_fit(p->capture, &draw))
        return damaged(p, "a draw's indices do not fit its registers");
    if (!buffers_fit(p->capture, &draw, record))
        return damaged(p, "a draw's vertices do not fit its fetch constants");
    const unsigned char **payload = shipcap_array_push(&p->capture->draws, sizeof *payload);
    if (!payload)
        return no_memory(p);
    *payload = record->bytes;
    p->so_far.draw_count++;
    if (draw.flags)
        p->so_far.incomplete_draw_count++;
    return true;
}

static bool read_frame(parser *p, const reader_content *record) {
    frame_record stored;
    memcpy(&stored, record->bytes, sizeof stored);
    size_t first_draw = p->capture->info.draw_count;
    if (stored.draw_count != p->so_far.draw_count - first_draw)
        return damaged(p, "a frame's count of draws is wrong");
    shipcap_capture_frame *frame = shipcap_array_push(&p->capture->frames, sizeof *frame);
    if (!frame)
        return no_memory(p);
    frame->number = stored.number;
    frame->time_us = stored.time_us;
    frame->first_draw = first_draw;
    frame->draw_count = stored.draw_count;
    frame->resolve_count = stored.resolve_count;
    p->so_far.frame_count++;
    p->so_far.resolve_count += stored.resolve_count;
    p->capture->info = p->so_far;
    return true;
}

static bool read_end(parser *p, const reader_content *record) {
    if (p->so_far.draw_count != p->capture->info.draw_count)
        return damaged(p, "there are draws after the last frame");
    end_record end;
    memcpy(&end, record->bytes, sizeof end);
    p->so_far.ending = (shipcap_capture_ending)end.ending;
    p->capture->info = p->so_far;
    p->ended = true;
    return true;
}

static bool read_record(parser *p, uint32_t type, const reader_content *record) {
    if (type > RECORD_END) {
        p->so_far.unknown_record_count++;
        return true;
    }
    if (!size_suits((record_type)type, record->size))
        return damaged(p, "a record has the wrong size for its type");
    if (type < CONTENT_TYPE_COUNT)
        return read_content(p, (record_type)type, record);
    if (type == RECORD_DRAW)
        return read_draw(p, record);
    return type == RECORD_FRAME ? read_frame(p, record) : read_end(p, record);
}

#define BAD_CONTENTS "a record's contents fail their checksum"

static bool is_intact(const reader_content *record) {
    return record->hash == shipcap_hash(record->bytes, record->size);
}

// Buffers are most of a file, and nothing looks into them while it is opened: they are checked last, in
// slices that can run side by side.
enum { SLICES_OF_A_TYPE = 16, SLICES = 2 * SLICES_OF_A_TYPE };

typedef struct buffer_check {
    const shipcap_capture *capture;
    const unsigned char *damaged[SLICES];
} buffer_check;

static void check_slice(void *context, size_t slice) {
    buffer_check *check = context;
    record_type type = slice < SLICES_OF_A_TYPE ? RECORD_VERTICES : RECORD_INDICES;
    size_t count = check->capture->contents[type].count, part = slice % SLICES_OF_A_TYPE;
    for (size_t i = count * part / SLICES_OF_A_TYPE; i < count * (part + 1) / SLICES_OF_A_TYPE; i++) {
        const reader_content *record = reader_content_of(check->capture, type, (uint32_t)i);
        if (!check->damaged[slice] && !is_intact(record))
            check->damaged[slice] = record->bytes;
    }
}

static bool check_buffers(parser *p) {
    buffer_check check = {NULL, {NULL}};
    check.capture = p->capture;
    p->for_each(SLICES, check_slice, &check);
    for (size_t slice = 0; slice < SLICES; slice++)
        if (check.damaged[slice]) {
            p->offset = (size_t)(check.damaged[slice] - p->bytes) - sizeof(record_header);
            return damaged(p, BAD_CONTENTS);
        }
    return true;
}

// Stops without a fault where the file is cut off.
static bool read_records(parser *p) {
    record_header header;
    while (!p->ended && p->size - p->offset >= sizeof header) {
        memcpy(&header, p->bytes + p->offset, sizeof header);
        if (header.header_hash != format_header_hash(&header, p->offset))
            return damaged(p, "a record's header fails its checksum");
        if (header.size > p->size - p->offset - sizeof header)
            return true;
        reader_content record;
        record.bytes = p->bytes + p->offset + sizeof header;
        record.hash = header.payload_hash;
        record.size = header.size;
        if (header.type != RECORD_VERTICES && header.type != RECORD_INDICES && !is_intact(&record))
            return damaged(p, BAD_CONTENTS);
        if (!read_record(p, header.type, &record))
            return false;
        p->offset += sizeof header + header.size;
    }
    return !p->ended || p->offset == p->size || damaged(p, "there are bytes after the end of the capture");
}

static bool read_header(parser *p) {
    file_header header;
    if (!shipcap_capture_detect(p->bytes, p->size))
        return fail(p, SHIPCAP_CAPTURE_NOT_A_CAPTURE, "not a binary capture");
    p->offset = FORMAT_MAGIC_SIZE;
    if (p->size < sizeof header)
        return fail(p, SHIPCAP_CAPTURE_NO_WHOLE_FRAME, "the file is cut off in its header");
    memcpy(&header, p->bytes, sizeof header);
    if (header.version != ~header.version_inverted)
        return damaged(p, "the format's version fails its check");
    if (header.version != FORMAT_VERSION) {
        char cause[80];
        (void)snprintf(cause, sizeof cause, "format version %lu; this shipcap reads version %u",
                       (unsigned long)header.version, FORMAT_VERSION);
        return fail(p, SHIPCAP_CAPTURE_UNKNOWN_VERSION, cause);
    }
    p->so_far.version = header.version;
    p->so_far.file_bytes = p->size;
    p->offset = sizeof header;
    return true;
}

static bool read_capture(parser *p) {
    if (!p->capture)
        return no_memory(p);
    if (!read_header(p) || !read_records(p) || !check_buffers(p))
        return false;
    p->capture->info.cut_off = !p->ended;
    if (p->capture->info.frame_count)
        return true;
    return fail(p, SHIPCAP_CAPTURE_NO_WHOLE_FRAME,
                p->ended ? "the capture has no frames"
                         : "the file is cut off before the end of its first frame");
}

bool shipcap_capture_detect(const void *bytes, size_t size) {
    return size >= FORMAT_MAGIC_SIZE && memcmp(bytes, FORMAT_MAGIC, FORMAT_MAGIC_SIZE) == 0;
}

static void in_turn(size_t count, void (*job)(void *context, size_t index), void *context) {
    for (size_t i = 0; i < count; i++)
        job(context, i);
}

shipcap_capture *shipcap_capture_open(const void *bytes, size_t size, shipcap_capture_error *error) {
    return shipcap_capture_open_parallel(bytes, size, in_turn, error);
}

shipcap_capture *shipcap_capture_open_parallel(const void *bytes, size_t size, shipcap_for_each *for_each,
                                               shipcap_capture_error *error) {
    memset(error, 0, sizeof *error);
    parser p = {0};
    p.capture = calloc(1, sizeof *p.capture);
    p.bytes = bytes;
    p.size = size;
    p.for_each = for_each;
    p.error = error;
    if (read_capture(&p))
        return p.capture;
    shipcap_capture_close(p.capture);
    return NULL;
}

void shipcap_capture_close(shipcap_capture *capture) {
    if (!capture)
        return;
    for (size_t i = 0; i < capture->shaders.count; i++)
        shipcap_reader_free_shader((shipcap_capture_shader *)capture->shaders.items + i);
    for (size_t type = 0; type < CONTENT_TYPE_COUNT; type++)
        free(capture->contents[type].items);
    free(capture->shaders.items);
    free(capture->draws.items);
    free(capture->frames.items);
    free(capture);
}

const char *shipcap_capture_ending_text(shipcap_capture_ending ending) {
    switch (ending) {
    case SHIPCAP_ENDING_COMPLETE:
        return "the capture was complete";
    case SHIPCAP_ENDING_DRAW_LIMIT:
        return "a frame had too many draws";
    case SHIPCAP_ENDING_SIZE_LIMIT:
        return "the capture reached its size limit";
    case SHIPCAP_ENDING_NO_MEMORY:
        return "memory ran out";
    case SHIPCAP_ENDING_SHUTDOWN:
        return "the emulator was closed";
    }
    return "the hook gave a reason that this shipcap does not know";
}

const shipcap_capture_info *shipcap_capture_get_info(const shipcap_capture *capture) {
    return &capture->info;
}

const shipcap_capture_frame *shipcap_capture_get_frame(const shipcap_capture *capture, size_t frame) {
    return (const shipcap_capture_frame *)capture->frames.items + frame;
}

const shipcap_capture_shader *shipcap_capture_get_shader(const shipcap_capture *capture, size_t id) {
    return (const shipcap_capture_shader *)capture->shaders.items + id;
}
