#include "tools/title/powerpc.h"

#include "tools/title/pm4.h"
#include "tools/title/xex.h"

// Physical memory, as the CPU sees it through 64 KiB pages.
#define PHYSICAL_VIEW 0xA0000000U
#define CP_RB_WPTR_ADDRESS 0x7FC80714U

enum { TIME_BASE_HZ = 50000000 };
// Each frame takes one slot of the ring. VdSwap fills the slot's second half.
enum { RING_WORDS = 8192, SLOT_WORDS = 128, SWAP_WORDS = 64 };

// Primary opcodes, and the extended ones under 31.
enum { MULLI = 7, ADDI = 14, BC = 16, B = 18, ORI = 24, ORIS = 25, ANDI = 28, LWZ = 32, STW = 36, STWU = 37 };
enum { CMPL = 32, SUBF = 40, ADD = 266, MFTB = 371, DIVDU = 457 };

// Arguments go in r3 to r10; r14 and up survive calls.
enum { SP = 1, R3 = 3, R4, R5, R6, R7, R8, R9, R10, SLOT = 28, TICK, SHOWN_TICK, WRITE_POINTER };

// Offsets in the block that the kernel calls point into.
enum {
    TEXTURE = 0,
    FRONT_BUFFER = 24,
    FORMAT = 28,
    COLOUR_SPACE = 32,
    WIDTH = 36,
    HEIGHT = 40,
    UNUSED = 44,
    DELAY = 48
};

static uint32_t store_arguments(Rendering *rendering) {
    enum { TEXTURE_FETCH = 2, FORMAT_8_8_8_8 = 6, SWIZZLE_XYZW = 0x688, TWO_DIMENSIONS = 1 << 9 };
    const uint32_t front = PHYSICAL_VIEW + FRONT_BUFFER_ADDRESS, tiled = 1U << 31;
    Blob block = {0};
    blob_words(&block,
               WORDS(TEXTURE_FETCH | SCREEN_WIDTH / 32 << 22 | tiled, front | FORMAT_8_8_8_8,
                     (SCREEN_WIDTH - 1) | (SCREEN_HEIGHT - 1) << 13, SWIZZLE_XYZW << 1, 0, TWO_DIMENSIONS));
    blob_words(&block, WORDS(front, FORMAT_8_8_8_8, 0, SCREEN_WIDTH, SCREEN_HEIGHT, 0));
    blob_words(&block, WORDS(UINT32_MAX, (uint32_t)-40000)); // 4 ms from now: negative, in 100 ns, 64 bits
    return PHYSICAL_VIEW + render_store(rendering, block).address;
}

static uint32_t store_frame_table(Rendering *rendering) {
    Blob table = {0};
    for (int i = 0; i < FRAME_COUNT; i++)
        blob_words(&table, WORDS(rendering->frames[i].address, rendering->frames[i].words));
    return PHYSICAL_VIEW + render_store(rendering, table).address;
}

static uint32_t here(const Blob *code) {
    return XEX_CODE_ADDRESS + (uint32_t)code->size;
}

static void d_form(Blob *code, uint32_t opcode, uint32_t rt, uint32_t ra, uint32_t immediate) {
    blob_word(code, opcode << 26 | rt << 21 | ra << 16 | (immediate & 0xFFFF));
}

static void x_form(Blob *code, uint32_t extended, uint32_t rt, uint32_t ra, uint32_t rb) {
    d_form(code, 31, rt, ra, rb << 11 | extended << 1);
}

// Not `lis`, which would extend the sign through the 64-bit register.
static void load(Blob *code, uint32_t target, uint32_t value) {
    d_form(code, ADDI, target, 0, 0);
    d_form(code, ORIS, target, target, value >> 16);
    d_form(code, ORI, target, target, value);
}

static void jump(Blob *code, uint32_t target, bool link) {
    blob_word(code, (uint32_t)B << 26 | ((target - here(code)) & 0x3FFFFFC) | link);
}

static void branch_if(Blob *code, uint32_t a, bool equal, uint32_t b, uint32_t target) {
    enum { IF_CLEAR = 4, IF_SET = 12, EQUAL_BIT = 2 };
    x_form(code, CMPL, 0, a, b);
    d_form(code, BC, equal ? IF_SET : IF_CLEAR, EQUAL_BIT, target - here(code));
}

static void call(Blob *code, Import import, const uint32_t *arguments, size_t count) {
    for (uint32_t i = 0; i < count; i++)
        load(code, R3 + i, arguments[i]);
    jump(code, xex_thunk_address(import), true);
}

static void copy_data(Blob *code, uint32_t size) {
    load(code, R3, XEX_DATA_ADDRESS);
    load(code, R4, PHYSICAL_VIEW + DATA_ADDRESS);
    load(code, R5, XEX_DATA_ADDRESS + size);
    uint32_t next_word = here(code);
    d_form(code, LWZ, R6, R3, 0);
    d_form(code, STW, R6, R4, 0);
    d_form(code, ADDI, R3, R3, 4);
    d_form(code, ADDI, R4, R4, 4);
    branch_if(code, R3, false, R5, next_word);
}

static void start_up(Blob *code, uint32_t data_size) {
    enum { LARGE_PAGES_READ_WRITE = 0x20000004, PAGE = 0x10000, SLACK = 0x100000 };
    d_form(code, STWU, SP, SP, (uint32_t)-0x100);
    // The kernel allocates from the top of the range, which leaves the block where the commands expect it.
    call(code, MM_ALLOCATE_PHYSICAL_MEMORY_EX,
         WORDS(0, MEMORY_END - MEMORY_START, LARGE_PAGES_READ_WRITE, MEMORY_START - SLACK, MEMORY_END, PAGE));
    copy_data(code, data_size);
    call(code, VD_INITIALIZE_RING_BUFFER, WORDS(RING_ADDRESS, 12)); // 8 << 12 bytes
    call(code, VD_ENABLE_RING_BUFFER_RPTR_WRITE_BACK, WORDS(READ_POINTER_ADDRESS, 6));
    load(code, WRITE_POINTER, 0);
    load(code, SHOWN_TICK, UINT32_MAX);
}

// The clock picks the frame, so the ship flies at one speed however slowly the emulator draws.
static void wait_for_tick(Blob *code, uint32_t arguments) {
    enum { TBL_LOW = 268 & 31, TBL_HIGH = 268 >> 5 }; // the time base's number, in two halves
    uint32_t again = here(code);
    call(code, KE_DELAY_EXECUTION_THREAD, WORDS(1, 0, arguments + DELAY));
    x_form(code, MFTB, R3, TBL_LOW, TBL_HIGH);
    load(code, R4, TIME_BASE_HZ / FRAME_RATE);
    x_form(code, DIVDU, TICK, R3, R4);
    branch_if(code, TICK, true, SHOWN_TICK, again);
    d_form(code, ADDI, SHOWN_TICK, TICK, 0);
}

// Leaves in r5 the address of the table's entry for this tick.
static void find_frame(Blob *code, uint32_t frame_table) {
    load(code, R4, FRAME_COUNT);
    x_form(code, DIVDU, R3, TICK, R4);
    d_form(code, MULLI, R3, R3, FRAME_COUNT);
    x_form(code, SUBF, R3, R3, TICK);
    d_form(code, MULLI, R3, R3, 8);
    load(code, R5, frame_table);
    x_form(code, ADD, R5, R5, R3);
}

static void fill_slot(Blob *code) {
    d_form(code, MULLI, R3, WRITE_POINTER, 4);
    load(code, SLOT, PHYSICAL_VIEW + RING_ADDRESS);
    x_form(code, ADD, SLOT, SLOT, R3);
    load(code, R3, pm4_header(PM4_INDIRECT_BUFFER, 2));
    d_form(code, STW, R3, SLOT, 0);
    for (uint32_t offset = 0; offset < 8; offset += 4) {
        d_form(code, LWZ, R3, R5, offset);
        d_form(code, STW, R3, SLOT, 4 + offset);
    }
    load(code, R3, pm4_header(PM4_NOP, SLOT_WORDS - SWAP_WORDS - 4));
    d_form(code, STW, R3, SLOT, 12);
}

static void swap(Blob *code, uint32_t arguments) {
    static const uint32_t POINTERS[] = {TEXTURE, UNUSED, UNUSED, UNUSED, FRONT_BUFFER, FORMAT, COLOUR_SPACE};
    // The ninth and tenth arguments go on the stack.
    load(code, R3, arguments + WIDTH);
    d_form(code, STW, R3, SP, 0x54);
    load(code, R3, arguments + HEIGHT);
    d_form(code, STW, R3, SP, 0x5C);
    d_form(code, ADDI, R3, SLOT, 4 * (SLOT_WORDS - SWAP_WORDS));
    for (uint32_t i = 0; i < COUNT_OF(POINTERS); i++)
        load(code, R4 + i, arguments + POINTERS[i]);
    call(code, VD_SWAP, NULL, 0);
}

static void submit_and_wait(Blob *code, uint32_t arguments) {
    d_form(code, ADDI, WRITE_POINTER, WRITE_POINTER, SLOT_WORDS);
    d_form(code, ANDI, WRITE_POINTER, WRITE_POINTER, RING_WORDS - 1);
    load(code, R3, CP_RB_WPTR_ADDRESS);
    d_form(code, STW, WRITE_POINTER, R3, 0);
    uint32_t again = here(code);
    call(code, KE_DELAY_EXECUTION_THREAD, WORDS(1, 0, arguments + DELAY));
    load(code, R3, PHYSICAL_VIEW + READ_POINTER_ADDRESS);
    d_form(code, LWZ, R3, R3, 0);
    branch_if(code, R3, false, WRITE_POINTER, again);
}

Blob powerpc_program(Rendering *rendering) {
    uint32_t arguments = store_arguments(rendering), frame_table = store_frame_table(rendering);
    Blob code = {0};
    start_up(&code, (uint32_t)rendering->data.size);
    uint32_t next_frame = here(&code);
    wait_for_tick(&code, arguments);
    find_frame(&code, frame_table);
    fill_slot(&code);
    swap(&code, arguments);
    submit_and_wait(&code, arguments);
    jump(&code, next_frame, false);
    return code;
}
