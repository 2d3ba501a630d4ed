#include "microcode.h"

#include "xenos.h"

enum {
    FLOW_EXEC = 1,
    FLOW_EXEC_END,
    FLOW_BOOL_EXEC,
    FLOW_BOOL_EXEC_END,
    FLOW_PREDICATED_EXEC,
    FLOW_PREDICATED_EXEC_END,
    FLOW_LOOP_START,
    FLOW_LOOP_END,
    FLOW_CALL,
    FLOW_RETURN,
    FLOW_JUMP,
    FLOW_ALLOC,
    FLOW_CLEAN_BOOL_EXEC,
    FLOW_CLEAN_BOOL_EXEC_END,
};

enum { SCALAR_FIRST_WITH_CONSTANT = 42, SCALAR_LAST_WITH_CONSTANT = 47 };

// One digit for each opcode. A scalar operation's two operands are two components of one register, except in
// those that take a constant.
static const char vector_operand_counts[] = "22222222"
                                            "11133332"
                                            "23212222"
                                            "22222200";
static const char scalar_operand_counts[] = "21212221"
                                            "11111111"
                                            "11111112"
                                            "22111111"
                                            "10111111"
                                            "10222222"
                                            "11000000"
                                            "00000000";

static bool bit(uint32_t word, uint32_t index) {
    return xenos_bits(word, index, 1) != 0;
}

static shipcap_condition predicate_if(bool is_predicated, bool value) {
    shipcap_condition condition = {SHIPCAP_ALWAYS, 0, false};
    condition.kind = is_predicated ? SHIPCAP_IF_PREDICATE : SHIPCAP_ALWAYS;
    condition.value = value;
    return condition;
}

static void decode_exec(shipcap_flow *flow, uint32_t opcode, uint32_t low) {
    flow->kind = SHIPCAP_FLOW_EXEC;
    flow->address = xenos_bits(low, 0, 12);
    flow->count = xenos_bits(low, 12, 3);
    flow->sequence = xenos_bits(low, 16, 12);
    flow->ends_shader = opcode % 2 == 0;
    if (opcode == FLOW_PREDICATED_EXEC || opcode == FLOW_PREDICATED_EXEC_END)
        flow->condition.kind = SHIPCAP_IF_PREDICATE;
    else if (opcode != FLOW_EXEC && opcode != FLOW_EXEC_END)
        flow->condition.kind = SHIPCAP_IF_BOOL;
}

shipcap_flow shipcap_microcode_flow(const uint32_t *microcode, uint32_t index) {
    const uint32_t *pair = microcode + (size_t)(index / 2) * 3;
    uint32_t low = index % 2 ? pair[1] >> 16 | pair[2] << 16 : pair[0];
    uint32_t high = index % 2 ? pair[2] >> 16 : pair[1] & 0xFFFF;
    uint32_t opcode = high >> 12;

    shipcap_flow flow = {0};
    flow.address = xenos_bits(low, 0, 13);
    flow.condition.bool_constant = xenos_bits(high, 2, 8);
    flow.condition.value = bit(high, 10);
    if ((opcode >= FLOW_EXEC && opcode <= FLOW_PREDICATED_EXEC_END) || opcode == FLOW_CLEAN_BOOL_EXEC ||
        opcode == FLOW_CLEAN_BOOL_EXEC_END) {
        decode_exec(&flow, opcode, low);
    } else if (opcode == FLOW_LOOP_START) {
        flow.kind = SHIPCAP_FLOW_LOOP_START;
        flow.loop_constant = xenos_bits(low, 16, 5);
        flow.loop_repeats = bit(low, 13);
    } else if (opcode == FLOW_LOOP_END) {
        flow.kind = SHIPCAP_FLOW_LOOP_END;
        flow.loop_constant = xenos_bits(low, 16, 5);
        flow.condition = predicate_if(bit(low, 21), bit(high, 10));
    } else if (opcode == FLOW_CALL || opcode == FLOW_JUMP) {
        flow.kind = opcode == FLOW_CALL ? SHIPCAP_FLOW_CALL : SHIPCAP_FLOW_JUMP;
        if (!bit(low, 13))
            flow.condition.kind = bit(low, 14) ? SHIPCAP_IF_PREDICATE : SHIPCAP_IF_BOOL;
    } else if (opcode == FLOW_RETURN) {
        flow.kind = SHIPCAP_FLOW_RETURN;
    }
    return flow;
}

uint32_t shipcap_microcode_flow_count(const uint32_t *microcode, size_t words) {
    uint32_t pairs = (uint32_t)(words / 3);
    for (uint32_t i = 0; i / 2 < pairs; i++) {
        shipcap_flow flow = shipcap_microcode_flow(microcode, i);
        // The address of an empty exec means nothing.
        if (flow.kind == SHIPCAP_FLOW_EXEC && flow.count && flow.address < pairs)
            pairs = flow.address;
    }
    return pairs * 2;
}

static shipcap_attribute decode_attribute(const uint32_t *words, uint32_t address) {
    shipcap_attribute attribute = {0};
    attribute.fetch_constant = xenos_bits(words[0], 20, 5) * 3 + xenos_bits(words[0], 25, 2);
    attribute.is_signed = bit(words[1], 12);
    attribute.is_normalized = !bit(words[1], 13);
    attribute.no_zero = bit(words[1], 14);
    attribute.format = xenos_bits(words[1], 16, 6);
    attribute.exponent_bias = xenos_signed_bits(words[1], 24, 6);
    attribute.stride_words = xenos_bits(words[2], 0, 8);
    attribute.offset_words = xenos_signed_bits(words[2], 8, 23);
    attribute.instruction = address;
    return attribute;
}

shipcap_fetch shipcap_microcode_fetch(const uint32_t *microcode, uint32_t address) {
    const uint32_t *words = microcode + (size_t)address * 3;
    shipcap_fetch fetch = {0};
    fetch.condition = predicate_if(bit(words[1], 31), bit(words[2], 31));
    fetch.destination = xenos_bits(words[0], 12, 6);
    fetch.destination_relative = bit(words[0], 18);
    for (uint32_t c = 0; c < 4; c++)
        fetch.select[c] = (uint8_t)xenos_bits(words[1], 3 * c, 3);
    fetch.is_vertex = xenos_bits(words[0], 0, 5) == 0;
    if (fetch.is_vertex) {
        fetch.is_mini = bit(words[1], 30);
        fetch.source = xenos_bits(words[0], 5, 6);
        fetch.source_relative = bit(words[0], 11);
        fetch.source_component = words[0] >> 30;
        fetch.attribute = decode_attribute(words, address);
    }
    return fetch;
}

static bool source_is_constant(const uint32_t *words, uint32_t source) {
    return !bit(words[2], 31 - source);
}

// There are two flags for relative constants: one for the instruction's first constant, one for the rest.
static shipcap_addressing constant_addressing(const uint32_t *words, uint32_t source) {
    bool is_first = true;
    for (uint32_t earlier = 0; earlier < source; earlier++)
        is_first = is_first && !source_is_constant(words, earlier);
    if (!bit(words[1], is_first ? 31 : 30))
        return SHIPCAP_ADDRESS_DIRECT;
    return bit(words[1], 29) ? SHIPCAP_ADDRESS_PLUS_A0 : SHIPCAP_ADDRESS_PLUS_LOOP;
}

static shipcap_operand decode_operand(const uint32_t *words, uint32_t source, bool is_constant) {
    uint32_t shift = 16 - 8 * source;
    uint32_t field = xenos_bits(words[2], shift, 8);
    shipcap_operand operand = {0};
    operand.is_constant = is_constant;
    operand.negate = bit(words[1], 26 - source);
    // A swizzle gives each component's distance from its own place.
    for (uint32_t c = 0; c < 4; c++)
        operand.swizzle[c] = (uint8_t)((xenos_bits(words[1], shift + 2 * c, 2) + c) % 4);
    if (is_constant) {
        operand.index = field;
        operand.absolute = bit(words[0], 7);
        operand.addressing = constant_addressing(words, source);
    } else {
        operand.index = xenos_bits(field, 0, 6);
        operand.absolute = bit(field, 7);
        operand.addressing = bit(field, 6) ? SHIPCAP_ADDRESS_PLUS_LOOP : SHIPCAP_ADDRESS_DIRECT;
    }
    return operand;
}

// `half` is 0 for the vector operation and 1 for the scalar one.
static shipcap_operation decode_result(const uint32_t *words, uint32_t half) {
    shipcap_operation operation = {0};
    operation.destination = xenos_bits(words[0], 8 * half, 6);
    operation.destination_relative = bit(words[0], 8 * half + 6);
    operation.write_mask = xenos_bits(words[0], 16 + 4 * half, 4);
    operation.saturate = bit(words[0], 24 + half);
    return operation;
}

static shipcap_operation decode_vector(const uint32_t *words) {
    shipcap_operation vector = decode_result(words, 0);
    vector.opcode = xenos_bits(words[2], 24, 5);
    vector.operand_count = (uint32_t)(vector_operand_counts[vector.opcode] - '0');
    for (uint32_t i = 0; i < vector.operand_count; i++)
        vector.operands[i] = decode_operand(words, i, source_is_constant(words, i));
    return vector;
}

// The scalar operation takes the third source: w of its swizzle first, then x.
static shipcap_operation decode_scalar(const uint32_t *words) {
    shipcap_operation scalar = decode_result(words, 1);
    scalar.opcode = words[0] >> 26;
    scalar.operand_count = (uint32_t)(scalar_operand_counts[scalar.opcode] - '0');
    bool with_constant =
        scalar.opcode >= SCALAR_FIRST_WITH_CONSTANT && scalar.opcode <= SCALAR_LAST_WITH_CONSTANT;
    shipcap_operand source = decode_operand(words, 2, with_constant || source_is_constant(words, 2));
    scalar.operands[0] = scalar.operands[1] = source;
    scalar.operands[0].swizzle[0] = source.swizzle[3];
    if (with_constant) {
        // The second operand is a temporary, whose number is scattered over bits that are otherwise unused.
        scalar.operands[1].is_constant = false;
        scalar.operands[1].addressing = SHIPCAP_ADDRESS_DIRECT;
        scalar.operands[1].index = (scalar.opcode & 1) | xenos_bits(words[2], 29, 1) << 1 | (words[1] & 0x3C);
    }
    return scalar;
}

shipcap_alu shipcap_microcode_alu(const uint32_t *microcode, uint32_t address) {
    const uint32_t *words = microcode + (size_t)address * 3;
    shipcap_alu alu = {0};
    alu.condition = predicate_if(bit(words[1], 28), bit(words[1], 27));
    alu.is_export = bit(words[0], 15);
    alu.vector = decode_vector(words);
    alu.scalar = decode_scalar(words);
    if (alu.is_export) {
        // In an export, a component in both masks is 1, and a spare flag makes those in neither 0.
        alu.one_mask = alu.vector.write_mask & alu.scalar.write_mask;
        if (alu.scalar.destination_relative)
            alu.zero_mask = 15 & ~(alu.vector.write_mask | alu.scalar.write_mask);
        alu.vector.write_mask &= ~alu.one_mask;
        alu.scalar.write_mask &= ~alu.one_mask;
        alu.scalar.destination = alu.vector.destination;
        alu.vector.destination_relative = alu.scalar.destination_relative = false;
    }
    return alu;
}

uint32_t shipcap_vector_reads(uint32_t opcode, uint32_t operand, uint32_t component) {
    if (opcode < SHIPCAP_VECTOR_DP4 || opcode == SHIPCAP_VECTOR_MAXA)
        return 1u << component;
    if (opcode == SHIPCAP_VECTOR_DP3)
        return 7;
    if (opcode == SHIPCAP_VECTOR_DP2ADD)
        return operand == 2 ? 1 : 3;
    return 15;
}

bool shipcap_scalar_reads_previous(uint32_t opcode) {
    enum { ADDS_PREV = 1, MULS_PREV = 3, MULS_PREV2 = 4, SUBS_PREV = 26, RETAIN_PREV = 50 };
    return opcode == ADDS_PREV || opcode == MULS_PREV || opcode == MULS_PREV2 || opcode == SUBS_PREV ||
           opcode == RETAIN_PREV;
}
