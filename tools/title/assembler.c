#include "tools/title/assembler.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TOKENS = 5, MAX_FLOW = 64, EXEC_LENGTH = 6, INSTRUCTION_BYTES = 12 };
enum { FLOW_EXEC = 1, FLOW_EXEC_END = 2, FLOW_EXEC_IF = 3, FLOW_ALLOC = 12 };
enum { VECTOR_MAX = 2, SCALAR_RETAIN_PREVIOUS = 50, EXPORT_POSITION = 62 };

typedef struct {
    const char *name;
    uint32_t code;
} Name;

// By their number of sources, less one.
static const Name VECTOR_OPERATIONS[3][8] = {
    {{"frc", 8}, {"floor", 10}},
    {{"add", 0}, {"mul", 1}, {"max", 2}, {"min", 3}, {"dp4", 15}, {"dp3", 16}},
    {{"mad", 11}},
};
static const Name SCALAR_OPERATIONS[] = {{"exp", 14}, {"rsq", 22},  {"sqrt", 40},
                                         {"sin", 48}, {"mova", 23}, {0}};
static const Name ALLOCATIONS[] = {{"position", 1}, {"interpolators", 2}, {"colors", 2}, {0}};
// As they stand in a fetch's second word: the format at bit 16, "signed" at bit 12, and "integer" at 13.
static const Name FORMATS[] = {{"ubyte4n", 6 << 16},
                               {"dec3n", 7 << 16 | 1 << 12},
                               {"short2n", 25 << 16 | 1 << 12},
                               {"float2", 37 << 16 | 3 << 12},
                               {"float3", 57 << 16 | 3 << 12},
                               {"short4n", 26 << 16 | 1 << 12},
                               {"ubyte4", 6 << 16 | 1 << 13},
                               {0}};

typedef struct {
    char text[80];
    char tokens[MAX_TOKENS][24];
    int count;
} Line;

typedef struct {
    bool applies, wanted;
    uint32_t boolean;
} Condition;

// A control flow instruction: a run of up to six instructions, or an allocation.
typedef struct {
    uint32_t opcode, allocation, first, count, sequence;
    Condition condition;
} Flow;

typedef struct {
    Flow flow[MAX_FLOW];
    size_t flow_count;
    Blob instructions;
    bool after_fetch;
    Condition condition; // for the instructions to come
    bool exec_is_open;
} Program;

typedef struct {
    char file; // 'r', 'c' or 'o'
    uint32_t index;
    bool negated, relative;
    const char *components;
} Operand;

static _Noreturn void reject(const Line *line) {
    title_fail("cannot assemble \"%s\"", line->text);
}

static const Name *find_name(const Name *names, const char *name) {
    for (; names->name; names++)
        if (strcmp(names->name, name) == 0)
            return names;
    return NULL;
}

static uint32_t code_of(const Line *line, const Name *names, const char *name) {
    const Name *found = find_name(names, name);
    if (!found)
        reject(line);
    return found->code;
}

static uint32_t number(const Line *line, const char *text) {
    char *end;
    unsigned long value = strtoul(text, &end, 10);
    if (end == text || (*end && *end != '.' && strncmp(end, "[a0]", 4) != 0) || value > 255)
        reject(line);
    return (uint32_t)value;
}

static Operand parse_operand(const Line *line, int token, const char *files) {
    const char *text = line->tokens[token], *dot = strchr(text, '.');
    Operand operand = {.negated = *text == '-', .components = dot ? dot + 1 : "xyzw"};
    text += operand.negated;
    operand.file = *text;
    if (!*text || !strchr(files, *text) || !*operand.components || strlen(operand.components) > 4)
        reject(line);
    operand.index =
        strncmp(text, "oPos", 4) == 0 ? EXPORT_POSITION : number(line, text + 1 + (text[1] == 'C'));
    operand.relative = strchr(text, '[') != NULL;
    if (operand.file != 'c' && (operand.index > 63 || operand.relative))
        reject(line);
    return operand;
}

// x, y, z and w are 0 to 3; a fetch can also write the constants 0 and 1.
static uint32_t component(const Line *line, const Operand *operand, uint32_t place, const char *allowed) {
    size_t length = strlen(operand->components);
    const char *found = strchr(allowed, operand->components[place < length ? place : length - 1]);
    if (!found)
        reject(line);
    return (uint32_t)(found - allowed);
}

static uint32_t write_mask(const Line *line, const Operand *operand) {
    uint32_t mask = 0;
    for (uint32_t i = 0; i < 4; i++)
        mask |= 1U << component(line, operand, i, "xyzw");
    return mask;
}

// An ALU swizzle holds each component's distance from its own place.
static uint32_t relative_swizzle(const Line *line, const Operand *operand) {
    uint32_t swizzle = 0;
    for (uint32_t i = 0; i < 4; i++)
        swizzle |= ((component(line, operand, i, "xyzw") - i) & 3) << 2 * i;
    return swizzle;
}

static Flow *add_flow(Program *program, Flow flow) {
    if (program->flow_count == MAX_FLOW)
        title_fail("a shader has more than %d control flow instructions", MAX_FLOW);
    program->flow[program->flow_count] = flow;
    program->exec_is_open = flow.opcode != FLOW_ALLOC;
    return &program->flow[program->flow_count++];
}

static Flow *open_exec(Program *program) {
    Flow *last = program->flow_count ? &program->flow[program->flow_count - 1] : NULL;
    if (last && program->exec_is_open && last->count < EXEC_LENGTH)
        return last;
    uint32_t first = (uint32_t)(program->instructions.size / INSTRUCTION_BYTES);
    return add_flow(program, (Flow){.opcode = program->condition.applies ? FLOW_EXEC_IF : FLOW_EXEC,
                                    .first = first,
                                    .condition = program->condition});
}

// The sequence has two bits for each instruction: "is a fetch", and "wait for the fetches before it".
static void add_instruction(Program *program, const uint32_t words[3], bool fetch) {
    Flow *exec = open_exec(program);
    uint32_t flags = fetch ? 1 : program->after_fetch ? 2 : 0;
    exec->sequence |= flags << 2 * exec->count++;
    program->after_fetch = fetch;
    blob_words(&program->instructions, words, 3);
}

static void add_fetch(Program *program, const Line *line, bool mini) {
    Operand target = parse_operand(line, 1, "r");
    // Fetch constant 95 is the third of group 31. Bit 19 is always set.
    uint32_t words[3] = {target.index << 12 | 1 << 19 | 31 << 20 | 2 << 25,
                         code_of(line, FORMATS, line->tokens[2]) | (uint32_t)mini << 30,
                         number(line, line->tokens[3]) << 8 | (mini ? 0 : number(line, line->tokens[4]))};
    for (uint32_t i = 0; i < 4; i++)
        words[1] |= component(line, &target, i, "xyzw01") << 3 * i;
    add_instruction(program, words, true);
}

// Slots count down: 2 is the first source, and 0 the third, which is also the scalar operation's.
static void set_source(uint32_t words[3], const Line *line, int token, int slot) {
    Operand source = parse_operand(line, token, "rc");
    words[1] |= relative_swizzle(line, &source) << 8 * slot | (uint32_t)source.negated << (24 + slot);
    words[2] |= source.index << 8 * slot;
    // Bit 31 makes an instruction's first constant relative, and bit 30 its others; bit 29 picks a0.
    bool first_constant = words[2] >> 29 == 7;
    if (source.relative)
        words[1] |= 1U << (first_constant ? 31 : 30) | 1U << 29;
    if (source.file == 'c')
        words[2] &= ~(1U << (29 + slot));
}

// An ALU instruction always holds a vector and a scalar operation; the unused one writes nothing.
static void add_alu(Program *program, Line *line) {
    if (line->count < 3 || line->count > MAX_TOKENS)
        reject(line);
    char *suffix = strstr(line->tokens[0], "_sat");
    uint32_t saturate = suffix != NULL;
    if (suffix)
        *suffix = '\0';
    Operand target = parse_operand(line, 1, "ro");
    uint32_t mask = write_mask(line, &target);
    uint32_t words[3] = {target.index | (uint32_t)(target.file == 'o') << 15, 0, 7U << 29};
    const Name *scalar = find_name(SCALAR_OPERATIONS, line->tokens[0]);
    if (scalar && line->count == 3) {
        words[0] |= target.index << 8 | mask << 20 | saturate << 25 | scalar->code << 26;
        words[2] |= VECTOR_MAX << 24;
        set_source(words, line, 2, 0);
    } else {
        words[0] |= mask << 16 | saturate << 24 | (uint32_t)SCALAR_RETAIN_PREVIOUS << 26;
        words[2] |= code_of(line, VECTOR_OPERATIONS[line->count - 3], line->tokens[0]) << 24;
        for (int token = 2; token < line->count; token++)
            set_source(words, line, token, 4 - token);
    }
    add_instruction(program, words, false);
}

static void set_condition(Program *program, const Line *line) {
    Condition *condition = &program->condition;
    if (strcmp(line->tokens[0], "if") == 0 && !condition->applies && line->tokens[1][0] == 'b')
        *condition = (Condition){true, true, number(line, line->tokens[1] + 1)};
    else if (strcmp(line->tokens[0], "else") == 0 && condition->wanted)
        condition->wanted = false;
    else if (strcmp(line->tokens[0], "endif") == 0 && condition->applies)
        *condition = (Condition){0};
    else
        reject(line);
    program->exec_is_open = false;
}

static void add_line(Program *program, const char *text, size_t length) {
    Line line = {0};
    snprintf(line.text, sizeof line.text, "%.*s", (int)length, text);
    line.count = sscanf(line.text, "%23s %23[^,], %23[^,], %23[^,], %23s", line.tokens[0], line.tokens[1],
                        line.tokens[2], line.tokens[3], line.tokens[4]);
    if (strcmp(line.tokens[0], "alloc") == 0)
        add_flow(program,
                 (Flow){.opcode = FLOW_ALLOC, .allocation = code_of(&line, ALLOCATIONS, line.tokens[1])});
    else if (strncmp(line.tokens[0], "vfetch", 6) == 0)
        add_fetch(program, &line, strcmp(line.tokens[0], "vfetch_mini") == 0);
    else if (line.count < 3)
        set_condition(program, &line);
    else
        add_alu(program, &line);
}

// 48 bits. Addresses count instructions from the start of the shader, where the control flow itself stands.
static uint64_t encode_flow(const Flow *flow, uint32_t base) {
    uint64_t opcode = (uint64_t)flow->opcode << 44;
    if (flow->count == 0)
        return opcode | (uint64_t)flow->allocation << 41;
    uint64_t predicate_clean = UINT64_C(1) << 41;
    uint64_t condition = (uint64_t)flow->condition.boolean << 34 | (uint64_t)flow->condition.wanted << 42;
    return opcode | (flow->condition.applies ? condition : predicate_clean) | flow->sequence << 16 |
           flow->count << 12 | (base + flow->first);
}

Blob assemble_shader(const char *source) {
    Program program = {0};
    while (*source) {
        size_t length = strcspn(source, "\n");
        add_line(&program, source, length);
        source += length + (source[length] == '\n');
    }
    if (program.flow_count == 0 || program.flow[program.flow_count - 1].opcode != FLOW_EXEC)
        title_fail("a shader must end with an instruction that always runs");
    program.flow[program.flow_count - 1].opcode = FLOW_EXEC_END;

    Blob microcode = {0};
    uint32_t pairs = (uint32_t)(program.flow_count + 1) / 2;
    for (size_t i = 0; i < program.flow_count; i += 2) {
        uint64_t a = encode_flow(&program.flow[i], pairs), b = encode_flow(&program.flow[i + 1], pairs);
        blob_words(&microcode, WORDS((uint32_t)a, (uint32_t)(a >> 32 | b << 16), (uint32_t)(b >> 16)));
    }
    blob_append_blob(&microcode, &program.instructions);
    free(program.instructions.bytes);
    return microcode;
}
