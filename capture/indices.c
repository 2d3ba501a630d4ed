#include "indices.h"

#include "xenos.h"

#include <string.h>

enum { INDEX_MASK = 0xFFFFFF, SELECT_DMA = 0, SELECT_AUTO_INDEX = 2 };
enum { PRIMITIVE_2D_LINE_STRIP = 0x15, PRIMITIVE_2D_TRIANGLE_STRIP = 0x16 };

// In a list, Xenia draws the restart index as an ordinary one.
static bool can_restart(uint32_t primitive) {
    switch (primitive) {
    case SHIPCAP_PRIMITIVE_LINE_STRIP:
    case SHIPCAP_PRIMITIVE_TRIANGLE_FAN:
    case SHIPCAP_PRIMITIVE_TRIANGLE_STRIP:
    case SHIPCAP_PRIMITIVE_LINE_LOOP:
    case SHIPCAP_PRIMITIVE_QUAD_STRIP:
    case SHIPCAP_PRIMITIVE_POLYGON:
    case PRIMITIVE_2D_LINE_STRIP:
    case PRIMITIVE_2D_TRIANGLE_STRIP:
        return true;
    default:
        return false;
    }
}

static void describe_buffer(shipcap_index_layout *layout, const shipcap_index_registers *registers) {
    uint32_t available = registers->dma_size & INDEX_MASK;
    if (layout->count > available)
        layout->count = available;
    layout->index_bytes = xenos_bits(registers->initiator, 11, 1) ? 4 : 2;
    layout->byte_order = registers->dma_size >> 30;
    // No swap crosses from one 16-bit index to its neighbour.
    if (layout->index_bytes == 2 && layout->byte_order == XENOS_SWAP_8_IN_32)
        layout->byte_order = XENOS_SWAP_8_IN_16;
    if (layout->index_bytes == 2 && layout->byte_order == XENOS_SWAP_16_IN_32)
        layout->byte_order = XENOS_SWAP_NONE;
}

shipcap_index_layout shipcap_index_layout_of(const shipcap_index_registers *registers,
                                             uint32_t cull_control) {
    shipcap_index_layout layout = {0};
    layout.primitive = xenos_bits(registers->initiator, 0, 6);
    layout.count = registers->initiator >> 16;
    layout.restart_index = SHIPCAP_INDEX_RESTART;
    layout.offset = registers->offset & INDEX_MASK;
    layout.min_index = registers->min_index & INDEX_MASK;
    layout.max_index = registers->max_index & INDEX_MASK;

    uint32_t select = xenos_bits(registers->initiator, 6, 2);
    if (select != SELECT_DMA) {
        layout.source =
            select == SELECT_AUTO_INDEX ? SHIPCAP_INDEX_SOURCE_COUNTER : SHIPCAP_INDEX_SOURCE_UNSUPPORTED;
        return layout;
    }
    layout.source = SHIPCAP_INDEX_SOURCE_BUFFER;
    describe_buffer(&layout, registers);
    if (xenos_bits(cull_control, 21, 1) && can_restart(layout.primitive))
        layout.restart_index = registers->restart_index & INDEX_MASK;
    return layout;
}

static uint32_t stored_index(const shipcap_index_layout *layout, const unsigned char *buffer, uint32_t i) {
    const unsigned char *bytes = buffer + (size_t)i * layout->index_bytes;
    uint32_t index = (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8;
    if (layout->index_bytes == 4)
        memcpy(&index, bytes, sizeof index);
    return xenos_swap(index, layout->byte_order) & INDEX_MASK;
}

uint32_t shipcap_index_at(const shipcap_index_layout *layout, const unsigned char *buffer, uint32_t i) {
    uint32_t index = layout->source == SHIPCAP_INDEX_SOURCE_BUFFER ? stored_index(layout, buffer, i) : i;
    if (index == layout->restart_index)
        return SHIPCAP_INDEX_RESTART;
    index = (index + layout->offset) & INDEX_MASK;
    if (index < layout->min_index)
        index = layout->min_index;
    return index > layout->max_index ? layout->max_index : index;
}
