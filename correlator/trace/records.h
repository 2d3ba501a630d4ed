// The layout of a trace, version 1: a header, then little-endian records (Xenia's trace_protocol.h).
#ifndef SHIPCAP_TRACE_RECORDS_H
#define SHIPCAP_TRACE_RECORDS_H

#include <stdint.h>

#include "correlator/base/platform.h"

enum { TRACE_VERSION = 1, TRACE_HEADER_BYTES = 48 };

enum trace_type {
    TRACE_RING_START,
    TRACE_RING_END,
    TRACE_INDIRECT_START,
    TRACE_INDIRECT_END,
    TRACE_PACKET_START,
    TRACE_PACKET_END,
    TRACE_MEMORY_READ,
    TRACE_MEMORY_WRITE,
    TRACE_EDRAM,
    TRACE_SWAP, // an event, of which there is one kind
    TRACE_REGISTERS,
    TRACE_GAMMA_RAMP,
    TRACE_TYPE_COUNT,
};

struct trace_record {
    size_t offset, end; // in the file
    enum trace_type type;
    uint32_t target; // a guest address, or the first register
    const char *stored;
    size_t stored_size, size; // of its data, in the file and decoded
    bool compressed;
};

enum trace_step { TRACE_WHOLE, TRACE_CUT_OFF, TRACE_DAMAGED };

// Reads the record at `offset`, and decompresses nothing. With TRACE_DAMAGED, `cause` says how.
enum trace_step trace_record_read(const struct mapping *file, size_t offset, struct trace_record *record,
                                  const char **cause);
// Writes `record->size` bytes, or returns false because they do not decompress.
bool trace_record_decode(const struct trace_record *record, void *out);

#endif
