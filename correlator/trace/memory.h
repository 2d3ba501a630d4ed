// The guest's memory, as far as a trace has shown it. Whole pages stay compressed in the file until they are
// read, so textures cost nothing; no record is decompressed twice.
#ifndef SHIPCAP_TRACE_MEMORY_H
#define SHIPCAP_TRACE_MEMORY_H

#include "correlator/trace/records.h"

struct guest_memory;

struct guest_memory *guest_memory_create(struct pool *pool);
// Before the pool is destroyed.
void guest_memory_destroy(struct guest_memory *memory);
// Takes a record of memory. Its file stays mapped for as long as the memory is read.
void guest_memory_store(struct guest_memory *memory, const struct trace_record *record);
// The range lies within the 512 MiB, and is not empty. NULL unless the trace has shown every byte of it.
const void *guest_memory_read(struct guest_memory *memory, uint32_t address, uint32_t size);
// Like ferror: the file offset of a record that did not decompress, or 0. Check it after either call.
size_t guest_memory_damage(const struct guest_memory *memory);

#endif
