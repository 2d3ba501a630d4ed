#include "correlator/trace/packets.h"

#include <string.h>

#include "capture/xenos.h"

enum { TYPE_REGISTER_RUN, TYPE_REGISTER_PAIR, TYPE_FILLER, TYPE_COMMAND };

enum {
    REG_RMW = 0x21,
    DRAW_INDX = 0x22,
    IM_LOAD = 0x27,
    IM_LOAD_IMMEDIATE = 0x2B,
    SET_CONSTANT = 0x2D,
    LOAD_ALU_CONSTANT = 0x2F,
    DRAW_INDX_2 = 0x36,
    INDIRECT_BUFFER_PFD = 0x37,
    INDIRECT_BUFFER = 0x3F,
    COND_WRITE = 0x45,
    SET_BIN_MASK = 0x50,
    SET_BIN_SELECT = 0x51,
    SET_CONSTANT2 = 0x55,
    SET_SHADER_CONSTANTS = 0x56,
    SET_BIN_MASK_LO = 0x60,
    SET_BIN_MASK_HI = 0x61,
    SET_BIN_SELECT_LO = 0x62,
    SET_BIN_SELECT_HI = 0x63,
    OPCODE_COUNT = 0x80,
};

enum { PA_SC_VIZ_QUERY = 0x2293, VIZ_QUERY_ONLY = 0x81 }; // a query is on, and kills its draws' pixels
enum { SOURCE_BUFFER = 0, SOURCE_COUNTER = 2, VERTEX_SHADER = 0 };
enum { CANARY_FILLER = 0x0BADF00D };

static const char TOO_SHORT[] = "the packet is too short for its kind";

struct words {
    const unsigned char *bytes;
    size_t count;
};

static uint32_t word_at(const unsigned char *bytes, size_t index) {
    uint32_t value;
    memcpy(&value, bytes + 4 * index, sizeof value);
    return xenos_swap(value, XENOS_SWAP_8_IN_32);
}

static uint32_t word(struct words words, size_t index) {
    return word_at(words.bytes, index);
}

static struct words after(struct words words, size_t skipped) {
    return (struct words){words.bytes + 4 * skipped, words.count - skipped};
}

void gpu_start(struct gpu *gpu, struct gpu_host host) {
    gpu->host = host;
    gpu->bin_mask = gpu->bin_select = UINT32_MAX;
}

void gpu_set_register(struct gpu *gpu, uint64_t index, uint32_t value) {
    if (index < SHIPCAP_REGISTER_COUNT)
        gpu->registers[index] = value;
}

static void set_registers(struct gpu *gpu, uint32_t first, struct words values) {
    for (size_t i = 0; i < values.count; i++)
        gpu_set_register(gpu, first + i, word(values, i));
}

// `count` is not 0. The bytes are NULL if the host lacks them.
static struct words read_memory(const struct gpu *gpu, uint32_t address, uint32_t count) {
    address %= XENOS_MEMORY_SIZE;
    bool inside = address + 4 * count <= XENOS_MEMORY_SIZE;
    return (struct words){inside ? gpu->host.memory(gpu->host.user, address, 4 * count) : NULL, count};
}

// The first registers of the float, fetch, boolean and loop constants, and of the render state.
static const uint32_t BANKS[] = {XENOS_FLOAT_CONSTANTS, XENOS_FETCH_CONSTANTS, XENOS_BOOL_CONSTANTS,
                                 XENOS_BOOL_CONSTANTS + 8, XENOS_RB_SURFACE_INFO};

static bool find_constant(uint32_t place, uint32_t *first) {
    uint32_t bank = xenos_bits(place, 16, 8);
    if (bank >= sizeof BANKS / sizeof *BANKS)
        return false;
    *first = BANKS[bank] + xenos_bits(place, 0, 11);
    return true;
}

static void set_constants(struct gpu *gpu, struct words body) {
    uint32_t first;
    if (find_constant(word(body, 0), &first))
        set_registers(gpu, first, after(body, 1));
}

static const char *load_constants(struct gpu *gpu, struct words body) {
    uint32_t first, count = xenos_bits(word(body, 2), 0, 12);
    if (!count || !find_constant(word(body, 1), &first))
        return NULL;
    struct words values = read_memory(gpu, word(body, 0), count);
    if (!values.bytes)
        return "the packet loads constants that are not there";
    set_registers(gpu, first, values);
    return NULL;
}

static const char *load_shader(struct gpu *gpu, struct words body, bool immediate) {
    uint32_t count = xenos_bits(word(body, 1), 0, 16);
    if (xenos_bits(word(body, 0), 0, 2) != VERTEX_SHADER)
        return NULL;
    if (count) {
        struct words code = immediate ? after(body, 2) : read_memory(gpu, word(body, 0), count);
        if (!code.bytes || code.count < count)
            return "the packet loads a shader that is not there";
        memcpy(gpu->shader, code.bytes, 4 * (size_t)count);
    }
    gpu->shader_words = count;
    return NULL;
}

static const char *draw(struct gpu *gpu, struct words body) {
    uint32_t initiator = gpu->registers[XENOS_VGT_DRAW_INITIATOR] = word(body, 0);
    uint32_t source = xenos_bits(initiator, 6, 2);
    if (source == SOURCE_BUFFER) {
        if (body.count < 3)
            return TOO_SHORT;
        gpu->registers[XENOS_VGT_DMA_BASE] = word(body, 1);
        gpu->registers[XENOS_VGT_DMA_SIZE] = word(body, 2);
    }
    // Xenia drops these before the place where it calls the hook.
    if ((source != SOURCE_BUFFER && source != SOURCE_COUNTER) ||
        (gpu->registers[PA_SC_VIZ_QUERY] & VIZ_QUERY_ONLY) == VIZ_QUERY_ONLY)
        return NULL;
    gpu->host.draw(gpu->host.user, &(shipcap_host_draw){
                                       .registers = gpu->registers,
                                       .microcode = gpu->shader_words ? gpu->shader : NULL,
                                       .microcode_words = gpu->shader_words,
                                       .microcode_order = SHIPCAP_MICROCODE_GUEST_ORDER,
                                       .memory = gpu->host.memory,
                                       .memory_user = gpu->host.user,
                                   });
    return NULL;
}

static void modify_register(struct gpu *gpu, struct words body) {
    enum { REACH = 0x1FFF };
    uint32_t how = word(body, 0), kept = word(body, 1), added = word(body, 2);
    if (xenos_bits(how, 31, 1))
        kept = gpu->registers[kept & REACH];
    if (xenos_bits(how, 30, 1))
        added = gpu->registers[added & REACH];
    gpu->registers[how & REACH] = (gpu->registers[how & REACH] & kept) | added;
}

static const char *write_if(struct gpu *gpu, struct words body) {
    enum { POLLS_MEMORY = 0x10, WRITES_MEMORY = 0x100 };
    uint32_t how = word(body, 0), polled = word(body, 1), limit = word(body, 2);
    if (how & WRITES_MEMORY) // memory is the host's to keep
        return NULL;
    uint32_t value = polled < SHIPCAP_REGISTER_COUNT ? gpu->registers[polled] : 0;
    if (how & POLLS_MEMORY) {
        struct words stored = read_memory(gpu, polled & ~3u, 1);
        if (!stored.bytes)
            return "the packet tests memory that is not there";
        memcpy(&value, stored.bytes, sizeof value);
        value = xenos_swap(value, polled & 3);
    }
    value &= word(body, 3);
    const bool holds[] = {false,          (value < limit), value <= limit,  value == limit,
                          value != limit, value >= limit,  (value > limit), true};
    if (holds[how & 7])
        gpu_set_register(gpu, word(body, 4), word(body, 5));
    return NULL;
}

static void set_half(uint64_t *bins, bool high, uint32_t value) {
    *bins = high ? (uint64_t)value << 32 | (uint32_t)*bins : *bins >> 32 << 32 | value;
}

// Every packet has one word after its header; these need more.
static const unsigned char LEAST_WORDS[OPCODE_COUNT] = {
    [REG_RMW] = 3,           [DRAW_INDX] = 2,  [IM_LOAD] = 2,      [IM_LOAD_IMMEDIATE] = 2,
    [LOAD_ALU_CONSTANT] = 3, [COND_WRITE] = 6, [SET_BIN_MASK] = 2, [SET_BIN_SELECT] = 2};

static const char *run_command(struct gpu *gpu, uint32_t opcode, struct words body) {
    if (body.count < LEAST_WORDS[opcode])
        return TOO_SHORT;
    switch (opcode) {
    case DRAW_INDX:
        return draw(gpu, after(body, 1));
    case DRAW_INDX_2:
        return draw(gpu, body);
    case IM_LOAD:
    case IM_LOAD_IMMEDIATE:
        return load_shader(gpu, body, opcode == IM_LOAD_IMMEDIATE);
    case LOAD_ALU_CONSTANT:
        return load_constants(gpu, body);
    case COND_WRITE:
        return write_if(gpu, body);
    case SET_CONSTANT:
        set_constants(gpu, body);
        break;
    case SET_CONSTANT2:
    case SET_SHADER_CONSTANTS:
        set_registers(gpu, xenos_bits(word(body, 0), 0, 16), after(body, 1));
        break;
    case REG_RMW:
        modify_register(gpu, body);
        break;
    case SET_BIN_MASK:
    case SET_BIN_SELECT:
        *(opcode == SET_BIN_MASK ? &gpu->bin_mask : &gpu->bin_select) =
            (uint64_t)word(body, 0) << 32 | word(body, 1);
        break;
    case SET_BIN_MASK_LO:
    case SET_BIN_MASK_HI:
        set_half(&gpu->bin_mask, opcode == SET_BIN_MASK_HI, word(body, 0));
        break;
    case SET_BIN_SELECT_LO:
    case SET_BIN_SELECT_HI:
        set_half(&gpu->bin_select, opcode == SET_BIN_SELECT_HI, word(body, 0));
        break;
    default: // waits, events, writes to memory, and what Xenia does not run either
        break;
    }
    return NULL;
}

static uint32_t type_of(uint32_t header) {
    return header == 0 || header == CANARY_FILLER ? TYPE_FILLER : header >> 30;
}

static uint32_t opcode_of(uint32_t header) {
    return xenos_bits(header, 8, 7);
}

size_t packet_words(const void *packet) {
    uint32_t header = word_at(packet, 0), type = type_of(header);
    if (type == TYPE_FILLER)
        return 1;
    return type == TYPE_REGISTER_PAIR ? 3 : xenos_bits(header, 16, 14) + 2;
}

bool packet_is_call(const void *packet) {
    uint32_t header = word_at(packet, 0), opcode = opcode_of(header);
    return type_of(header) == TYPE_COMMAND && (opcode == INDIRECT_BUFFER || opcode == INDIRECT_BUFFER_PFD);
}

const char *packet_run(struct gpu *gpu, const void *packet) {
    uint32_t header = word_at(packet, 0);
    struct words body = after((struct words){packet, packet_words(packet)}, 1);
    switch (type_of(header)) {
    case TYPE_REGISTER_RUN:
        // With bit 15, every value goes to the one register.
        set_registers(gpu, xenos_bits(header, 0, 15),
                      xenos_bits(header, 15, 1) ? after(body, body.count - 1) : body);
        return NULL;
    case TYPE_REGISTER_PAIR:
        gpu_set_register(gpu, xenos_bits(header, 0, 11), word(body, 0));
        gpu_set_register(gpu, xenos_bits(header, 11, 11), word(body, 1));
        return NULL;
    case TYPE_COMMAND:
        if (header & 1 && !(gpu->bin_mask & gpu->bin_select))
            return NULL;
        return run_command(gpu, opcode_of(header), body);
    default:
        return NULL;
    }
}
