// Where vertex data decides whether code runs, that code is walked as doubtful: whatever it changes becomes
// a fault. So a branch in the lighting leaves the position known.
#include "correlator/shader/trace.h"

#include <string.h>

#include "capture/microcode.h"
#include "capture/vertex_format.h"
#include "capture/xenos.h"
#include "correlator/shader/alu.h"

enum { MAX_NESTING = 4 }; // of calls, and of loops, in the hardware
enum { MAX_INSTRUCTIONS = 65536, MAX_TERM_QUESTIONS = 64, MAX_QUESTION_STEPS = 16384 };

enum verdict { NO, YES, MAYBE };

struct loop {
    uint32_t turns_left;
    int32_t counter, step;
};

struct machine {
    struct trace *trace;
    struct graph *graph;
    struct code *code;
    const shipcap_capture_draw *draw;
    uint32_t flow_count, instructions;
    struct map asked; // to the place in the path
    size_t term_questions, question_steps;
    term stop; // the fault that ended the run, or TERM_ZERO
    bool ended, may_have_ended;

    struct vector temporaries[SHIPCAP_TEMPORARY_COUNT];
    struct alu_state alu;
    struct loop loops[MAX_NESTING + 1]; // the first stands for being in no loop
    uint32_t loop_depth;
    shipcap_attribute full_fetch; // the last; it gives mini-fetches their address
};

uint32_t question_answer(const struct question *question, struct code *code,
                         const shipcap_capture_draw *draw) {
    if (question->kind == ASK_TERM)
        return (uint32_t)(int32_t)program_run(code, question->program, draw)[question->index];
    shipcap_flow_constants flow = shipcap_capture_flow_constants(draw);
    if (question->kind == ASK_BOOL)
        return xenos_bits(flow.bools[question->index / 32], question->index % 32, 1);
    return xenos_bits(flow.loops[question->index], 0, 24);
}

// For ASK_TERM, the question's index is the term.
static uint32_t ask(struct machine *m, struct question question) {
    struct trace *trace = m->trace;
    size_t place = map_intern(m->graph->pool, &m->asked, (uint64_t)question.index << 2 | question.kind);
    if (place < trace->path.count)
        return trace->path.items[place].answer;
    if (question.kind == ASK_TERM) {
        term root = question.index;
        question.program = program_compile(m->code, m->graph, &root, 1, &question.index);
        m->question_steps += question.program.step_count;
        if (++m->term_questions > MAX_TERM_QUESTIONS || m->question_steps > MAX_QUESTION_STEPS)
            m->stop = FAULT_TOO_LONG;
    }
    uint32_t answer = question_answer(&question, m->code, m->draw);
    LIST_ADD(m->graph->pool, trace->path, (struct answered){question, answer});
    return answer;
}

static int32_t ask_term(struct machine *m, term value) {
    return (int32_t)(value <= TERM_ONE ? value : ask(m, (struct question){.kind = ASK_TERM, .index = value}));
}

static enum verdict decide(struct machine *m, shipcap_condition condition) {
    if (condition.kind == SHIPCAP_ALWAYS)
        return YES;
    if (condition.kind == SHIPCAP_IF_PREDICATE && !graph_is_uniform(m->graph, m->alu.predicate))
        return MAYBE;
    bool value = condition.kind == SHIPCAP_IF_BOOL
                     ? ask(m, (struct question){.kind = ASK_BOOL, .index = condition.bool_constant}) != 0
                     : ask_term(m, m->alu.predicate) != 0;
    return value == condition.value ? YES : NO;
}

static void assign(term *target, term value, bool doubtful) {
    *target = doubtful && value != *target ? FAULT_BRANCH : value;
}

static int32_t loop_counter(const struct machine *m) {
    int32_t counter = m->loops[m->loop_depth].counter;
    return counter < -256 ? -256 : counter > 256 ? 256 : counter;
}

static term *temporary(struct machine *m, uint32_t index, bool relative) {
    return m->temporaries[(index + (uint32_t)(relative ? loop_counter(m) : 0)) % SHIPCAP_TEMPORARY_COUNT].c;
}

static term read_constant(struct machine *m, const shipcap_operand *operand, uint32_t component) {
    int32_t index = (int32_t)operand->index;
    if (operand->addressing == SHIPCAP_ADDRESS_PLUS_LOOP)
        index += loop_counter(m);
    if (operand->addressing == SHIPCAP_ADDRESS_PLUS_A0) {
        if (!graph_is_uniform(m->graph, m->alu.a0))
            return m->alu.a0 == FAULT_TOO_LONG ? FAULT_TOO_LONG : FAULT_INDEXED;
        index += ask_term(m, m->alu.a0);
    }
    if (index < 0 || index >= SHIPCAP_CONSTANT_COUNT)
        return FAULT_UNSET;
    return graph_leaf(m->graph, OP_CONSTANT, 4 * (uint32_t)index + component);
}

static term read_operand(struct machine *m, const shipcap_operand *operand, uint32_t place) {
    uint32_t component = operand->swizzle[place];
    term value = operand->is_constant
                     ? read_constant(m, operand, component)
                     : temporary(m, operand->index, operand->addressing != SHIPCAP_ADDRESS_DIRECT)[component];
    if (operand->absolute)
        value = graph_unary(m->graph, OP_ABSOLUTE, value);
    return operand->negate ? graph_unary(m->graph, OP_NEGATE, value) : value;
}

static void store(struct machine *m, const shipcap_alu *alu, const shipcap_operation *operation,
                  struct vector result, bool doubtful) {
    if (alu->is_export && operation->destination != SHIPCAP_EXPORT_POSITION)
        return;
    term *target = alu->is_export ? m->trace->position
                                  : temporary(m, operation->destination, operation->destination_relative);
    for (uint32_t c = 0; c < 4; c++) {
        if (operation->write_mask >> c & 1)
            assign(&target[c], operation->saturate ? alu_saturate(m->graph, result.c[c]) : result.c[c],
                   doubtful);
        else if ((alu->one_mask | alu->zero_mask) >> c & 1)
            assign(&target[c], alu->one_mask >> c & 1 ? TERM_ONE : TERM_ZERO, doubtful);
    }
}

// Both halves read before either writes. Xenia's interpreter lets the scalar half see an a0 that the vector
// half has just set, and so does this.
static void run_alu(struct machine *m, const shipcap_alu *alu, bool doubtful) {
    struct alu_state before = m->alu;
    struct vector in[3] = {0};
    for (uint32_t i = 0; i < alu->vector.operand_count; i++)
        for (uint32_t c = 0; c < 4; c++)
            in[i].c[c] = read_operand(m, &alu->vector.operands[i], c);
    struct vector vector = alu_vector(m->graph, alu->vector.opcode, in, &m->alu);

    term scalars[2] = {TERM_ZERO, TERM_ZERO};
    for (uint32_t i = 0; i < alu->scalar.operand_count; i++)
        scalars[i] = read_operand(m, &alu->scalar.operands[i], 0);
    alu_scalar(m->graph, alu->scalar.opcode, scalars[0], scalars[1], &m->alu);
    term scalar = m->alu.previous_scalar;

    store(m, alu, &alu->vector, vector, doubtful);
    store(m, alu, &alu->scalar, (struct vector){{scalar, scalar, scalar, scalar}}, doubtful);
    assign(&before.previous_scalar, scalar, doubtful);
    assign(&before.predicate, m->alu.predicate, doubtful);
    assign(&before.a0, m->alu.a0, doubtful);
    m->alu = before;
}

static void note_full_fetch(struct machine *m, const shipcap_fetch *fetch, bool doubtful) {
    m->full_fetch = fetch->attribute;
    m->full_fetch.by_vertex_index =
        !doubtful && fetch->attribute.stride_words &&
        temporary(m, fetch->source, fetch->source_relative)[fetch->source_component] == FAULT_VERTEX_INDEX;
}

static term fetched(struct machine *m, const shipcap_fetch *fetch, uint32_t component) {
    if (!fetch->is_vertex)
        return FAULT_TEXTURE;
    const shipcap_capture_shader *shader = m->draw->shader;
    for (uint32_t i = 0; i < shader->attribute_count; i++) {
        const shipcap_attribute *attribute = &shader->attributes[i];
        if (attribute->instruction != fetch->attribute.instruction)
            continue;
        if (!m->full_fetch.by_vertex_index || attribute->fetch_constant != m->full_fetch.fetch_constant ||
            attribute->stride_words != m->full_fetch.stride_words)
            return FAULT_OTHER_INDEX;
        if (component >= shipcap_vertex_format_find(attribute->format)->components)
            return FAULT_NOT_STORED;
        memcpy(m->trace->selects[i], fetch->select, sizeof fetch->select);
        return graph_leaf(m->graph, OP_INPUT, 4 * i + component);
    }
    return FAULT_UNSUPPORTED;
}

static void run_fetch(struct machine *m, const shipcap_fetch *fetch, bool doubtful) {
    if (fetch->is_vertex && !fetch->is_mini)
        note_full_fetch(m, fetch, doubtful);
    term *target = temporary(m, fetch->destination, fetch->destination_relative);
    for (uint32_t c = 0; c < 4; c++) {
        uint32_t select = fetch->select[c];
        if (select < SHIPCAP_SELECT_ZERO)
            assign(&target[c], fetched(m, fetch, select), doubtful);
        else if (select != SHIPCAP_SELECT_KEEP)
            assign(&target[c], select == SHIPCAP_SELECT_ONE ? TERM_ONE : TERM_ZERO, doubtful);
    }
}

static void run_instruction(struct machine *m, uint32_t address, bool is_fetch, bool doubtful) {
    const uint32_t *microcode = m->draw->shader->microcode;
    if (is_fetch) {
        shipcap_fetch fetch = shipcap_microcode_fetch(microcode, address);
        enum verdict runs = decide(m, fetch.condition);
        if (runs != NO)
            run_fetch(m, &fetch, doubtful || runs == MAYBE);
    } else {
        shipcap_alu alu = shipcap_microcode_alu(microcode, address);
        enum verdict runs = decide(m, alu.condition);
        if (runs != NO)
            run_alu(m, &alu, doubtful || runs == MAYBE);
    }
}

static void run_exec(struct machine *m, const shipcap_flow *exec, bool doubtful) {
    if (exec->count && exec->address + exec->count > m->draw->shader->microcode_words / 3)
        m->stop = FAULT_BAD_FLOW;
    for (uint32_t i = 0; i < exec->count && !m->stop; i++)
        run_instruction(m, exec->address + i, exec->sequence >> 2 * i & 1, doubtful);
    m->instructions += exec->count;
}

// The main program, or a subroutine.
struct routine {
    uint32_t at, next;
    uint32_t depth;
    uint32_t rejoin; // some vertices may be skipping ahead, as far as this; 0 if none are
    bool partial;    // some vertices may not be in this routine, or may have left it
    bool finished;
};

static void let_skip(struct routine *routine, uint32_t target) {
    if (target > routine->rejoin)
        routine->rejoin = target;
}

static void jump(struct machine *m, struct routine *routine, uint32_t target, enum verdict taken) {
    if (taken == YES && !routine->rejoin)
        routine->next = target;
    else if (target <= routine->at)
        m->stop = FAULT_BAD_FLOW;
    else
        let_skip(routine, target);
}

static void start_loop(struct machine *m, struct routine *routine, const shipcap_flow *flow) {
    uint32_t constant = ask(m, (struct question){.kind = ASK_LOOP, .index = flow->loop_constant});
    struct loop loop = {xenos_bits(constant, 0, 8), (int32_t)xenos_bits(constant, 8, 8),
                        xenos_signed_bits(constant, 16, 8)};
    if (flow->loop_repeats)
        loop.counter = m->loops[m->loop_depth].counter;
    bool skips_into_loop = routine->rejoin && routine->rejoin < flow->address;
    if (m->loop_depth == MAX_NESTING || skips_into_loop)
        m->stop = FAULT_BAD_FLOW;
    else if (loop.turns_left)
        m->loops[++m->loop_depth] = loop;
    else
        routine->next = flow->address;
}

static void end_loop(struct machine *m, struct routine *routine, const shipcap_flow *flow) {
    if (!m->loop_depth) {
        m->stop = FAULT_BAD_FLOW;
        return;
    }
    struct loop *loop = &m->loops[m->loop_depth];
    enum verdict leaves = flow->condition.kind == SHIPCAP_ALWAYS ? NO : decide(m, flow->condition);
    if (!--loop->turns_left || leaves == YES) {
        m->loop_depth--;
        return;
    }
    if (leaves == MAYBE)
        let_skip(routine, routine->at + 1);
    loop->counter += loop->step;
    routine->next = flow->address;
}

// At a return or at the shader's end. Vertices that skip over it go on.
static void leave(struct routine *routine, enum verdict taken) {
    routine->finished = taken == YES && !routine->rejoin;
    routine->partial = true;
}

static void run_routine(struct machine *m, struct routine routine);

static void run_flow(struct machine *m, struct routine *routine, const shipcap_flow *flow) {
    enum verdict taken = flow->kind == SHIPCAP_FLOW_LOOP_END ? YES : decide(m, flow->condition);
    if (taken == NO)
        return;
    bool doubtful = taken == MAYBE || routine->rejoin || routine->partial || m->may_have_ended;
    switch (flow->kind) {
    case SHIPCAP_FLOW_EXEC:
        run_exec(m, flow, doubtful);
        if (flow->ends_shader) {
            m->ended = !doubtful;
            m->may_have_ended = true;
            leave(routine, taken);
        }
        break;
    case SHIPCAP_FLOW_CALL:
        run_routine(m,
                    (struct routine){.at = flow->address, .depth = routine->depth + 1, .partial = doubtful});
        break;
    case SHIPCAP_FLOW_RETURN:
        if (routine->depth)
            leave(routine, taken);
        break;
    case SHIPCAP_FLOW_JUMP:
        jump(m, routine, flow->address, taken);
        break;
    case SHIPCAP_FLOW_LOOP_START:
        start_loop(m, routine, flow);
        break;
    case SHIPCAP_FLOW_LOOP_END:
        end_loop(m, routine, flow);
        break;
    case SHIPCAP_FLOW_OTHER:
        break;
    }
}

static void run_routine(struct machine *m, struct routine routine) {
    for (; !routine.finished && !m->ended && !m->stop; routine.at = routine.next) {
        routine.next = routine.at + 1;
        if (routine.at >= routine.rejoin)
            routine.rejoin = 0;
        if (routine.at >= m->flow_count || routine.depth > MAX_NESTING) {
            m->stop = FAULT_BAD_FLOW;
        } else if (++m->instructions > MAX_INSTRUCTIONS) {
            m->stop = FAULT_TOO_LONG;
        } else {
            shipcap_flow flow = shipcap_microcode_flow(m->draw->shader->microcode, routine.at);
            run_flow(m, &routine, &flow);
        }
    }
}

struct trace *trace_shader(struct pool *pool, struct code *code, const shipcap_capture_draw *draw) {
    struct trace *trace = POOL_NEW(pool, struct trace, 1);
    trace->graph = graph_create(pool);
    struct machine m = {.trace = trace, .graph = &trace->graph, .code = code, .draw = draw};
    m.flow_count = shipcap_microcode_flow_count(draw->shader->microcode, draw->shader->microcode_words);
    m.alu.previous_scalar = FAULT_UNSET;
    for (size_t c = 0; c < 4; c++) {
        trace->position[c] = FAULT_UNSET;
        for (size_t i = 0; i < SHIPCAP_TEMPORARY_COUNT; i++)
            m.temporaries[i].c[c] = FAULT_UNSET;
    }
    m.temporaries[0].c[0] = FAULT_VERTEX_INDEX;
    run_routine(&m, (struct routine){0});
    if (m.stop)
        trace->position[0] = m.stop;
    return trace;
}
