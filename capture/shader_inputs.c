// Walks the control flow in order, and keeps for each register component the attributes that it may depend
// on. A write that may be skipped adds to what was there; any other replaces it.
#include "shader_inputs.h"

#include "microcode.h"
#include "vertex_format.h"

#include <string.h>

// The hardware nests calls four deep. The visits bound a shader that calls its subroutines over and over.
enum { MAX_CALL_DEPTH = 4, MAX_VISITS_PER_FLOW = 16 };

typedef struct value {
    uint64_t sources;
    bool is_vertex_index;
} value;

typedef struct walk {
    const uint32_t *microcode;
    size_t instruction_count;
    uint32_t flow_count;
    uint32_t visits_left;
    uint32_t loop_depth;
    bool jumps_back;
    value temporaries[SHIPCAP_TEMPORARY_COUNT][4];
    value previous_scalar;
    bool has_full_fetch;
    shipcap_attribute full_fetch;
    shipcap_shader_inputs *inputs;
} walk;

static void assign(value *target, value source, bool may_be_skipped) {
    if (may_be_skipped) {
        source.sources |= target->sources;
        source.is_vertex_index = source.is_vertex_index && target->is_vertex_index;
    }
    *target = source;
}

static void write_temporary(walk *w, uint32_t index, bool relative, uint32_t component, value source,
                            bool may_be_skipped) {
    if (!relative) {
        assign(&w->temporaries[index][component], source, may_be_skipped);
        return;
    }
    for (uint32_t i = 0; i < SHIPCAP_TEMPORARY_COUNT; i++)
        assign(&w->temporaries[i][component], source, true);
}

static uint64_t operand_sources(const walk *w, const shipcap_operand *operand, uint32_t components) {
    if (operand->is_constant)
        return 0;
    bool direct = operand->addressing == SHIPCAP_ADDRESS_DIRECT;
    uint32_t end = direct ? operand->index + 1 : SHIPCAP_TEMPORARY_COUNT;
    uint64_t sources = 0;
    for (uint32_t i = direct ? operand->index : 0; i < end; i++)
        for (uint32_t c = 0; c < 4; c++)
            if (components >> c & 1)
                sources |= w->temporaries[i][operand->swizzle[c]].sources;
    return sources;
}

static bool is_vertex_index(const walk *w, const shipcap_operand *operand, uint32_t component) {
    return !operand->is_constant && !operand->negate && operand->addressing == SHIPCAP_ADDRESS_DIRECT &&
           w->temporaries[operand->index][operand->swizzle[component]].is_vertex_index;
}

static value vector_result(const walk *w, const shipcap_operation *vector, uint32_t component) {
    value result = {0, false};
    for (uint32_t i = 0; i < vector->operand_count; i++)
        result.sources |=
            operand_sources(w, &vector->operands[i], shipcap_vector_reads(vector->opcode, i, component));
    result.is_vertex_index = vector->opcode == SHIPCAP_VECTOR_MAX && !vector->saturate &&
                             is_vertex_index(w, &vector->operands[0], component) &&
                             is_vertex_index(w, &vector->operands[1], component);
    return result;
}

static value scalar_result(const walk *w, const shipcap_operation *scalar) {
    value result = {0, false};
    if (shipcap_scalar_reads_previous(scalar->opcode))
        result.sources = w->previous_scalar.sources;
    for (uint32_t i = 0; i < scalar->operand_count; i++)
        result.sources |= operand_sources(w, &scalar->operands[i], 1);
    return result;
}

static void store(walk *w, const shipcap_alu *alu, const shipcap_operation *operation, const value results[4],
                  bool may_be_skipped) {
    for (uint32_t c = 0; c < 4; c++) {
        if (!(operation->write_mask >> c & 1))
            continue;
        if (!alu->is_export)
            write_temporary(w, operation->destination, operation->destination_relative, c, results[c],
                            may_be_skipped);
        else if (operation->destination == SHIPCAP_EXPORT_POSITION)
            w->inputs->position_sources |= results[c].sources;
    }
}

static void walk_alu(walk *w, uint32_t address, bool may_be_skipped) {
    shipcap_alu alu = shipcap_microcode_alu(w->microcode, address);
    may_be_skipped = may_be_skipped || alu.condition.kind != SHIPCAP_ALWAYS;
    // Both operations read before either writes.
    value vector[4];
    value scalar[4];
    for (uint32_t c = 0; c < 4; c++) {
        vector[c] = vector_result(w, &alu.vector, c);
        scalar[c] = c ? scalar[0] : scalar_result(w, &alu.scalar);
    }
    store(w, &alu, &alu.vector, vector, may_be_skipped);
    store(w, &alu, &alu.scalar, scalar, may_be_skipped);
    assign(&w->previous_scalar, scalar[0], may_be_skipped);
}

static void note_buffer(shipcap_shader_inputs *inputs, const shipcap_attribute *attribute, uint32_t words) {
    shipcap_buffer_use *use = inputs->buffers;
    while (use < inputs->buffers + inputs->buffer_count && use->fetch_constant != attribute->fetch_constant)
        use++;
    if (use == inputs->buffers + inputs->buffer_count) {
        inputs->buffer_count++;
        use->fetch_constant = attribute->fetch_constant;
        use->stride_words = use->reach_words = attribute->stride_words;
        use->by_vertex_index = true;
    }
    if (!attribute->by_vertex_index || attribute->offset_words < 0 ||
        attribute->stride_words != use->stride_words)
        use->by_vertex_index = false;
    else if ((uint32_t)attribute->offset_words + words > use->reach_words)
        use->reach_words = (uint32_t)attribute->offset_words + words;
}

// Returns the attribute's bit, or 0 if it has none.
static uint64_t note_attribute(shipcap_shader_inputs *inputs, const shipcap_attribute *attribute) {
    const shipcap_vertex_format *format = shipcap_vertex_format_find(attribute->format);
    if (!format || attribute->fetch_constant >= XENOS_FETCH_CONSTANT_COUNT)
        return 0;
    note_buffer(inputs, attribute, format->words);
    uint32_t i = 0;
    while (i < inputs->attribute_count && inputs->attributes[i].instruction != attribute->instruction)
        i++;
    if (i == SHIPCAP_MAX_ATTRIBUTES)
        return 0;
    if (i == inputs->attribute_count)
        inputs->attributes[inputs->attribute_count++] = *attribute;
    if (!attribute->by_vertex_index)
        inputs->attributes[i].by_vertex_index = false;
    return (uint64_t)1 << i;
}

static uint64_t walk_vertex_fetch(walk *w, const shipcap_fetch *fetch) {
    if (!fetch->is_mini) {
        w->has_full_fetch = true;
        w->full_fetch = fetch->attribute;
        // In a loop, the source may have changed by the second time round.
        w->full_fetch.by_vertex_index =
            !w->loop_depth && !fetch->source_relative &&
            w->temporaries[fetch->source][fetch->source_component].is_vertex_index;
    }
    if (!w->has_full_fetch)
        return 0;
    shipcap_attribute attribute = fetch->attribute;
    attribute.fetch_constant = w->full_fetch.fetch_constant;
    attribute.stride_words = w->full_fetch.stride_words;
    attribute.by_vertex_index = w->full_fetch.by_vertex_index;
    return note_attribute(w->inputs, &attribute);
}

static void walk_fetch(walk *w, uint32_t address, bool may_be_skipped) {
    shipcap_fetch fetch = shipcap_microcode_fetch(w->microcode, address);
    may_be_skipped = may_be_skipped || fetch.condition.kind != SHIPCAP_ALWAYS;
    uint64_t sources = fetch.is_vertex ? walk_vertex_fetch(w, &fetch) : 0;
    for (uint32_t c = 0; c < 4; c++) {
        value result = {0, false};
        result.sources = fetch.select[c] < SHIPCAP_SELECT_ZERO ? sources : 0;
        if (fetch.select[c] != SHIPCAP_SELECT_KEEP)
            write_temporary(w, fetch.destination, fetch.destination_relative, c, result, may_be_skipped);
    }
}

static bool walk_exec(walk *w, const shipcap_flow *exec, bool may_be_skipped) {
    if (exec->count && exec->address + exec->count > w->instruction_count)
        return false;
    for (uint32_t i = 0; i < exec->count; i++) {
        if (exec->sequence >> 2 * i & 1)
            walk_fetch(w, exec->address + i, may_be_skipped);
        else
            walk_alu(w, exec->address + i, may_be_skipped);
    }
    return true;
}

// The main program, or a subroutine.
static bool walk_routine(walk *w, uint32_t start, uint32_t depth, bool routine_may_be_skipped) {
    uint32_t skippable_until = 0; // the farthest target of the jumps so far
    for (uint32_t at = start; at < w->flow_count; at++) {
        if (w->visits_left-- == 0)
            return false;
        shipcap_flow flow = shipcap_microcode_flow(w->microcode, at);
        bool is_certain = at >= skippable_until && flow.condition.kind == SHIPCAP_ALWAYS;
        bool may_be_skipped = routine_may_be_skipped || !is_certain;
        if (flow.kind == SHIPCAP_FLOW_EXEC && !walk_exec(w, &flow, may_be_skipped))
            return false;
        if (flow.kind == SHIPCAP_FLOW_CALL &&
            (depth == MAX_CALL_DEPTH || !walk_routine(w, flow.address, depth + 1, may_be_skipped)))
            return false;
        if (flow.kind == SHIPCAP_FLOW_JUMP || flow.kind == SHIPCAP_FLOW_LOOP_START) {
            w->jumps_back = w->jumps_back || flow.address <= at;
            if (flow.address > skippable_until)
                skippable_until = flow.address;
        }
        if (flow.kind == SHIPCAP_FLOW_LOOP_START)
            w->loop_depth++;
        if (flow.kind == SHIPCAP_FLOW_LOOP_END && w->loop_depth)
            w->loop_depth--;
        if (is_certain && (flow.ends_shader || flow.kind == SHIPCAP_FLOW_RETURN))
            break;
    }
    return start < w->flow_count;
}

static void forget_vertex_index(shipcap_shader_inputs *inputs) {
    for (uint32_t i = 0; i < inputs->buffer_count; i++)
        inputs->buffers[i].by_vertex_index = false;
    for (uint32_t i = 0; i < inputs->attribute_count; i++)
        inputs->attributes[i].by_vertex_index = false;
}

bool shipcap_shader_inputs_find(const uint32_t *microcode, size_t words, shipcap_shader_inputs *inputs) {
    memset(inputs, 0, sizeof *inputs);
    walk w = {0};
    w.microcode = microcode;
    w.instruction_count = words / 3;
    w.flow_count = shipcap_microcode_flow_count(microcode, words);
    w.visits_left = w.flow_count * MAX_VISITS_PER_FLOW;
    w.temporaries[0][0].is_vertex_index = true; // the hardware starts a shader with it in r0.x
    w.inputs = inputs;
    if (!walk_routine(&w, 0, 0, false)) {
        memset(inputs, 0, sizeof *inputs);
        return false;
    }
    if (w.jumps_back)
        forget_vertex_index(inputs);
    return true;
}
