// Decodes the fields of Xenos microcode, as Xenia's ucode.h lays them out. It gives them no meaning.
//
// A shader starts with its control flow, two instructions to three words. Each exec among them names a run
// of fetch and ALU instructions, three words each. All words here are in host order.
#ifndef SHIPCAP_MICROCODE_H
#define SHIPCAP_MICROCODE_H

#include "shipcap_capture.h"

enum { SHIPCAP_TEMPORARY_COUNT = 64, SHIPCAP_EXPORT_POSITION = 62 };

typedef enum shipcap_flow_kind {
    SHIPCAP_FLOW_OTHER, // nop, alloc and hints
    SHIPCAP_FLOW_EXEC,
    SHIPCAP_FLOW_LOOP_START,
    SHIPCAP_FLOW_LOOP_END,
    SHIPCAP_FLOW_CALL,
    SHIPCAP_FLOW_RETURN,
    SHIPCAP_FLOW_JUMP,
} shipcap_flow_kind;

typedef enum shipcap_condition_kind {
    SHIPCAP_ALWAYS,
    SHIPCAP_IF_BOOL,
    SHIPCAP_IF_PREDICATE,
} shipcap_condition_kind;

typedef struct shipcap_condition {
    shipcap_condition_kind kind;
    uint32_t bool_constant;
    bool value; // that the constant or the predicate must have
} shipcap_condition;

typedef struct shipcap_flow {
    shipcap_flow_kind kind;
    shipcap_condition condition; // at a loop's end: of leaving it early
    uint32_t address;            // of an exec's first instruction; otherwise of a control flow instruction
    uint32_t count;              // of an exec's instructions
    uint32_t sequence;           // bit 2i: the exec's instruction i is a fetch
    bool ends_shader;
    uint32_t loop_constant;
    bool loop_repeats; // the loop keeps the counter of the one around it
} shipcap_flow;

// How many control flow instructions there are: they end where the first exec's instructions start.
uint32_t shipcap_microcode_flow_count(const uint32_t *microcode, size_t words);
shipcap_flow shipcap_microcode_flow(const uint32_t *microcode, uint32_t index);

// Values of a fetch's `select` beyond the components 0..3.
enum { SHIPCAP_SELECT_ZERO = 4, SHIPCAP_SELECT_ONE = 5, SHIPCAP_SELECT_KEEP = 7 };

typedef struct shipcap_fetch {
    shipcap_condition condition;
    uint32_t destination;
    bool destination_relative; // to the loop counter
    uint8_t select[4];         // what each component of the destination gets
    bool is_vertex;            // the rest is for vertex fetches only
    bool is_mini;              // takes the source, fetch constant and stride of the last full fetch
    uint32_t source;
    bool source_relative;
    uint32_t source_component;
    shipcap_attribute attribute; // without by_vertex_index
} shipcap_fetch;

shipcap_fetch shipcap_microcode_fetch(const uint32_t *microcode, uint32_t address);

typedef enum shipcap_addressing {
    SHIPCAP_ADDRESS_DIRECT,
    SHIPCAP_ADDRESS_PLUS_LOOP, // aL
    SHIPCAP_ADDRESS_PLUS_A0,
} shipcap_addressing;

typedef struct shipcap_operand {
    bool is_constant;
    uint32_t index;
    shipcap_addressing addressing;
    uint8_t swizzle[4];
    bool absolute; // applied before `negate`
    bool negate;
} shipcap_operand;

// The vector or the scalar half of an ALU instruction.
typedef struct shipcap_operation {
    uint32_t opcode;
    uint32_t operand_count;
    shipcap_operand operands[3]; // a scalar operation reads the first component of each
    uint32_t destination;
    bool destination_relative;
    uint32_t write_mask;
    bool saturate;
} shipcap_operation;

typedef struct shipcap_alu {
    shipcap_condition condition;
    bool is_export;     // both destinations are then the same export register
    uint32_t zero_mask; // exported components that get 0, and 1
    uint32_t one_mask;
    shipcap_operation vector;
    shipcap_operation scalar;
} shipcap_alu;

enum {
    SHIPCAP_VECTOR_MAX = 2, // of a value with itself: a move
    SHIPCAP_VECTOR_DP4 = 15,
    SHIPCAP_VECTOR_DP3 = 16,
    SHIPCAP_VECTOR_DP2ADD = 17,
    SHIPCAP_VECTOR_MAXA = 29,
};

shipcap_alu shipcap_microcode_alu(const uint32_t *microcode, uint32_t address);

// The components of a swizzled operand, as a mask, on which one component of a vector result can depend.
uint32_t shipcap_vector_reads(uint32_t opcode, uint32_t operand, uint32_t component);

// Whether a scalar operation uses the result of the one before.
bool shipcap_scalar_reads_previous(uint32_t opcode);

#endif
