// The layout of a capture file (docs/capture-format.md). These structs have no padding, and are copied to
// and from the file as they are.
#ifndef SHIPCAP_FORMAT_H
#define SHIPCAP_FORMAT_H

#include "hash.h"
#include "indices.h"
#include "shipcap_capture.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Captures are little-endian, and so must the host be."
#endif

#define FORMAT_MAGIC "\x89SHIPCAP"
#define FORMAT_VERSION 1u
#define FORMAT_NONE UINT32_MAX // in place of a content's number

enum {
    FORMAT_MAGIC_SIZE = 8,
    FORMAT_BLOCK_CONSTANTS = 16,
    FORMAT_BLOCK_BYTES = FORMAT_BLOCK_CONSTANTS * 16,
    FORMAT_BLOCK_COUNT = SHIPCAP_CONSTANT_COUNT / FORMAT_BLOCK_CONSTANTS,
    FORMAT_MAX_MICROCODE_WORDS = 65535, // the packets that load a shader give its size in 16 bits
};

// The types below RECORD_DRAW are contents. Those of each type are numbered from 0, in file order.
typedef enum record_type {
    RECORD_SHADER,
    RECORD_VERTICES,
    RECORD_INDICES,
    RECORD_CONSTANTS,
    RECORD_FLOW,
    RECORD_STATE,
    RECORD_DRAW,
    RECORD_FRAME,
    RECORD_END,
} record_type;

#define CONTENT_TYPE_COUNT RECORD_DRAW

typedef struct file_header {
    char magic[FORMAT_MAGIC_SIZE];
    uint32_t version;
    uint32_t version_inverted; // tells a damaged version from a later one
} file_header;

typedef struct record_header {
    uint32_t type;
    uint32_t size; // of the payload
    uint64_t payload_hash;
    uint64_t header_hash;
} record_header;

// `buffer_count` of draw_buffer follow.
typedef struct draw_record {
    uint32_t shader;
    uint32_t flags;
    uint32_t resolves_before;
    shipcap_index_registers index_registers;
    uint32_t indices;
    uint32_t state;
    uint32_t flow;
    uint32_t constants[FORMAT_BLOCK_COUNT];
    uint32_t buffer_count;
} draw_record;

typedef struct draw_buffer {
    uint32_t fetch_constant;
    uint32_t fetch[2];
    uint32_t first_byte; // of the buffer, at which the stored vertices start
    uint32_t vertices;
} draw_buffer;

typedef struct frame_record {
    uint64_t number;
    uint64_t time_us;
    uint32_t draw_count;
    uint32_t resolve_count;
} frame_record;

typedef struct end_record {
    uint32_t ending;
} end_record;

// A header has its own checksum, or a damaged size would pass for a file that is cut off. The offset is part
// of it, so that a record which was moved, or follows a lost one, fails.
static inline uint64_t format_header_hash(const record_header *header, uint64_t offset) {
    uint64_t words[3];
    words[0] = (uint64_t)header->size << 32 | header->type;
    words[1] = header->payload_hash;
    words[2] = offset;
    return shipcap_hash(words, sizeof words);
}

#endif
