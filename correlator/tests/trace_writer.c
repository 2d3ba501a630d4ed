// Record types and opcodes are written out here, apart from the reader's own, so that tests hold it to them.
#include "correlator/tests/trace_writer.h"

#include <snappy-c.h>
#include <stdlib.h>
#include <string.h>

static void append(struct trace_writer *writer, const void *bytes, size_t size) {
    LIST_RESERVE(writer->pool, writer->bytes, writer->bytes.count + size);
    memcpy(writer->bytes.items + writer->bytes.count, bytes, size);
    writer->bytes.count += size;
}

void writer_fields(struct trace_writer *writer, const uint32_t *words, size_t count) {
    append(writer, words, 4 * count);
}

// Puts the stored size into the field that lies `fields_back` words before the data.
static void append_compressed(struct trace_writer *writer, const void *bytes, size_t size,
                              size_t fields_back) {
    size_t stored = snappy_max_compressed_length(size);
    LIST_RESERVE(writer->pool, writer->bytes, writer->bytes.count + stored);
    char *out = writer->bytes.items + writer->bytes.count;
    if (snappy_compress(bytes, size, out, &stored) != SNAPPY_OK)
        abort();
    memcpy(out - 4 * fields_back, &(uint32_t){(uint32_t)stored}, 4);
    writer->bytes.count += stored;
}

struct trace_writer writer_start(struct pool *pool, const fake_gpu *gpu) {
    struct trace_writer writer = {.pool = pool};
    writer_fields(&writer, TRACE_WORDS(1));
    append(&writer, "0123456789abcdef0123456789abcdef01234567", 40);
    writer_fields(&writer, TRACE_WORDS(0, 10, 0, SHIPCAP_REGISTER_COUNT, 0, 1, 0));
    append_compressed(&writer, gpu->registers, sizeof gpu->registers, 1);
    uint32_t load[3 + FAKE_GPU_MAX_MICROCODE_WORDS] = {writer_header(0x2B, 2 + gpu->microcode_words), 0,
                                                       (uint32_t)gpu->microcode_words};
    memcpy(load + 3, gpu->microcode, 4 * gpu->microcode_words);
    if (gpu->microcode_words)
        writer_packet(&writer, load, 3 + gpu->microcode_words);
    return writer;
}

struct mapping writer_file(const struct trace_writer *writer) {
    return (struct mapping){writer->bytes.items, writer->bytes.count};
}

void writer_memory(struct trace_writer *writer, uint32_t address, const void *bytes, size_t size) {
    bool compressed = size > 1024;
    writer_fields(writer, TRACE_WORDS(6, address, compressed, (uint32_t)size, (uint32_t)size));
    if (compressed)
        append_compressed(writer, bytes, size, 2);
    else
        append(writer, bytes, size);
}

void writer_edram(struct trace_writer *writer, const void *bytes, size_t size) {
    writer_fields(writer, TRACE_WORDS(8, 1, 0));
    append_compressed(writer, bytes, size, 1);
}

void writer_swap(struct trace_writer *writer) {
    writer_packet(writer, TRACE_WORDS(writer_header(0x64, 4), 0x53574150, 0, 1280, 720));
    writer_fields(writer, TRACE_WORDS(9, 0));
}

uint32_t writer_header(uint32_t opcode, size_t count) {
    return 3u << 30 | (uint32_t)(count - 1) << 16 | opcode << 8;
}

void writer_packet_start(struct trace_writer *writer, const uint32_t *words, size_t count) {
    writer_fields(writer, TRACE_WORDS(4, 0, (uint32_t)count));
    for (size_t i = 0; i < count; i++)
        writer_fields(writer, TRACE_WORDS(__builtin_bswap32(words[i])));
}

void writer_packet_end(struct trace_writer *writer) {
    writer_fields(writer, TRACE_WORDS(5));
}

void writer_packet(struct trace_writer *writer, const uint32_t *words, size_t count) {
    writer_packet_start(writer, words, count);
    writer_packet_end(writer);
}

void writer_draw_start(struct trace_writer *writer, fake_gpu *gpu, const fake_mesh *mesh, bool predicated) {
    fake_gpu_bind(gpu, mesh);
    const uint32_t *registers = gpu->registers;
    writer_packet(writer,
                  TRACE_WORDS(writer_header(0x2D, 3), 1 << 16 | 190, registers[0x48BE], registers[0x48BF]));
    writer_packet_start(writer, TRACE_WORDS(writer_header(0x22, 4) | predicated, 0, registers[0x21FC],
                                            registers[0x21FA], registers[0x21FB]));
}
