// Writes synthetic traces, record by record, as Xenia's trace writer does. It aborts on misuse.
#ifndef SHIPCAP_TESTS_TRACE_WRITER_H
#define SHIPCAP_TESTS_TRACE_WRITER_H

#include "capture/tests/fake_gpu.h"
#include "correlator/base/platform.h"

struct trace_writer {
    struct pool *pool;
    LIST(char) bytes;
};

// Stands for the two arguments `words, count`.
#define TRACE_WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / 4

// The header, the GPU's registers, and a packet that loads its shader if it has one.
struct trace_writer writer_start(struct pool *pool, const fake_gpu *gpu);
struct mapping writer_file(const struct trace_writer *writer);

// Fields of a record, as they are.
void writer_fields(struct trace_writer *writer, const uint32_t *words, size_t count);
// Compressed if it is more than 1024 bytes.
void writer_memory(struct trace_writer *writer, uint32_t address, const void *bytes, size_t size);
void writer_edram(struct trace_writer *writer, const void *bytes, size_t size);
void writer_swap(struct trace_writer *writer);

// The header of a type 3 packet with `count` words after it. Bit 0 makes it predicated.
uint32_t writer_header(uint32_t opcode, size_t count);
// Memory that a packet reads goes between its start and its end; writer_packet writes both.
void writer_packet_start(struct trace_writer *writer, const uint32_t *words, size_t count);
void writer_packet_end(struct trace_writer *writer);
void writer_packet(struct trace_writer *writer, const uint32_t *words, size_t count);
// Binds the mesh and starts the packet that draws it.
void writer_draw_start(struct trace_writer *writer, fake_gpu *gpu, const fake_mesh *mesh, bool predicated);

#endif
