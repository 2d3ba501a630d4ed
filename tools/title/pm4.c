#include "tools/title/pm4.h"

uint32_t pm4_header(Pm4Opcode opcode, size_t count) {
    return 3U << 30 | (uint32_t)(count - 1) << 16 | (uint32_t)opcode << 8;
}

void pm4_packet(Blob *commands, Pm4Opcode opcode, const uint32_t *words, size_t count) {
    blob_word(commands, pm4_header(opcode, count));
    blob_words(commands, words, count);
}

void pm4_registers(Blob *commands, uint32_t first, const uint32_t *values, size_t count) {
    blob_word(commands, (uint32_t)(count - 1) << 16 | first);
    blob_words(commands, values, count);
}
