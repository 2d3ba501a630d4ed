#include "correlator/trace/records.h"

#include <snappy-c.h>
#include <string.h>

#include "capture/xenos.h"

enum { ENCODING_NONE, ENCODING_SNAPPY };
enum { EDRAM_BYTES = 10 << 20, GAMMA_RAMP_BYTES = 4 * (256 + 3 * 128), MAX_REGISTERS = 0x10000 };
enum { SNAPPY_MAX_RATIO = 22 }; // its longest copy makes 64 bytes of 3
enum { MAX_FIELDS = 6 };

// In words. Where there is an encoding, the stored size follows it.
static const struct {
    unsigned char fields, encoding;
} LAYOUTS[TRACE_TYPE_COUNT] = {
    [TRACE_RING_START] = {3, 0},   [TRACE_RING_END] = {1, 0},     [TRACE_INDIRECT_START] = {3, 0},
    [TRACE_INDIRECT_END] = {1, 0}, [TRACE_PACKET_START] = {3, 0}, [TRACE_PACKET_END] = {1, 0},
    [TRACE_MEMORY_READ] = {5, 2},  [TRACE_MEMORY_WRITE] = {5, 2}, [TRACE_EDRAM] = {3, 1},
    [TRACE_SWAP] = {2, 0},         [TRACE_REGISTERS] = {6, 4},    [TRACE_GAMMA_RAMP] = {4, 2},
};

// Sets the decoded size. Returns NULL, or what is wrong with the fields.
static const char *measure(struct trace_record *record, const uint32_t *fields) {
    enum { MAX_PACKET_WORDS = 0x4001 };
    switch (record->type) {
    case TRACE_PACKET_START:
        record->size = record->stored_size = 4 * (size_t)fields[2];
        return fields[2] && fields[2] <= MAX_PACKET_WORDS ? NULL : "a packet has an impossible length";
    case TRACE_MEMORY_READ:
    case TRACE_MEMORY_WRITE:
        record->size = fields[4];
        return (uint64_t)fields[1] + fields[4] <= XENOS_MEMORY_SIZE ? NULL
                                                                    : "memory lies past the guest's 512 MiB";
    case TRACE_REGISTERS:
        record->size = 4 * (size_t)fields[2];
        return (uint64_t)fields[1] + fields[2] <= MAX_REGISTERS ? NULL : "there are no such registers";
    case TRACE_EDRAM:
        record->size = EDRAM_BYTES;
        return NULL;
    case TRACE_GAMMA_RAMP:
        record->size = GAMMA_RAMP_BYTES;
        return NULL;
    case TRACE_SWAP:
        return fields[1] == 0 ? NULL : "an event is of no known kind";
    default:
        return NULL;
    }
}

static const char *read_encoding(struct trace_record *record, uint32_t encoding, uint32_t stored_size) {
    record->compressed = encoding == ENCODING_SNAPPY;
    record->stored_size = stored_size;
    if (encoding > ENCODING_SNAPPY)
        return "a record has no known encoding";
    bool fits = record->compressed ? stored_size <= snappy_max_compressed_length(record->size)
                                   : stored_size == record->size;
    return fits ? NULL : "a record's two sizes disagree";
}

// Xenia writes the stored size after the compressed data. Until then the field holds 0 or the decoded size.
static bool is_unfinished(const struct trace_record *record, size_t bytes_left) {
    return (record->stored_size == 0 || record->stored_size == record->size) &&
           bytes_left <= snappy_max_compressed_length(record->size) &&
           snappy_validate_compressed_buffer(record->stored, record->stored_size) != SNAPPY_OK;
}

static bool has_its_size(const struct trace_record *record) {
    size_t size;
    return snappy_uncompressed_length(record->stored, record->stored_size, &size) == SNAPPY_OK &&
           size == record->size && size <= SNAPPY_MAX_RATIO * record->stored_size;
}

enum trace_step trace_record_read(const struct mapping *file, size_t offset, struct trace_record *record,
                                  const char **cause) {
    uint32_t fields[MAX_FIELDS] = {0};
    size_t left = file->size - offset;
    if (left >= sizeof fields) // a fixed size is copied without a call
        memcpy(fields, file->bytes + offset, sizeof fields);
    else
        memcpy(fields, file->bytes + offset, left);
    if (fields[0] >= TRACE_TYPE_COUNT) {
        *cause = "a record is of no known type";
        return TRACE_DAMAGED;
    }
    size_t head = sizeof *fields * LAYOUTS[fields[0]].fields, encoding = LAYOUTS[fields[0]].encoding;
    if (left < head)
        return TRACE_CUT_OFF;
    left -= head;
    *record = (struct trace_record){.offset = offset,
                                    .type = (enum trace_type)fields[0],
                                    .target = fields[1],
                                    .stored = file->bytes + offset + head};
    *cause = measure(record, fields);
    if (!*cause && encoding)
        *cause = read_encoding(record, fields[encoding], fields[encoding + 1]);
    if (*cause)
        return TRACE_DAMAGED;
    if (left < record->stored_size || (record->compressed && is_unfinished(record, left)))
        return TRACE_CUT_OFF;
    if (record->compressed && !has_its_size(record)) {
        *cause = "compressed data is not of the size that its record gives";
        return TRACE_DAMAGED;
    }
    record->end = offset + head + record->stored_size;
    return TRACE_WHOLE;
}

bool trace_record_decode(const struct trace_record *record, void *out) {
    size_t size = record->size;
    if (record->compressed)
        return snappy_uncompress(record->stored, record->stored_size, out, &size) == SNAPPY_OK;
    memcpy(out, record->stored, size);
    return true;
}
