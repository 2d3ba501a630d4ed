// The smallest host: a made-up GPU draws one triangle a frame, and the hook captures one frame of it.
//
//   cc host.c $(pkg-config --cflags --libs shipcap-hook) -o host && ./host FOLDER
#include <shipcap_hook.h>

#include <stdatomic.h>
#include <stdio.h>

enum { VERTEX_ADDRESS = 0x1000 };

// Guest memory is big-endian.
static const unsigned char vertices[3][3][4] = {
    {{0x3F, 0x80}, {0}, {0}}, // 1, 0, 0
    {{0}, {0x40, 0x00}, {0}}, // 0, 2, 0
    {{0}, {0}, {0x40, 0x40}}, // 0, 0, 3
};

static const uint32_t shader[] = {
    0x00011003, 0x00001200, 0xC2000000, // exec 3; alloc position
    0x00004004, 0x00001200, 0xC4000000, // exec 4..7; alloc interpolators
    0x00000008, 0x00002200, 0x00000000, // exec_end
    0x05F81000, 0x00393A88, 0x00000003, // vfetch r1.xyz1: three floats, by fetch constant 95
    0xC801803E, 0x00000000, 0xAF010000, // dp4 oPos.x, r1, c0
    0xC802803E, 0x00000000, 0xAF010100, // dp4 oPos.y, r1, c1
    0xC804803E, 0x00000000, 0xAF010200, // dp4 oPos.z, r1, c2
    0xC808803E, 0x00000000, 0xAF010300, // dp4 oPos.w, r1, c3
};

// In a real host the game's packets have written these.
static const uint32_t registers[SHIPCAP_REGISTER_COUNT] = {
    [0x2100] = 0xFFFFFF,             // VGT_MAX_VTX_INDX
    [0x2104] = 15,                   // RB_COLOR_MASK
    [0x21FC] = 4 | 2 << 6 | 3 << 16, // VGT_DRAW_INITIATOR: triangles, no index buffer, three vertices
    [0x2208] = 4,                    // RB_MODECONTROL: colour and depth
    [0x2307] = 255 << 12,            // SQ_VS_CONST
    [0x4000] = 0x3F800000,           // c0.x = 1
    [0x4005] = 0x3F800000,           // c1.y = 1
    [0x400A] = 0x3F800000,           // c2.z = 1
    [0x400F] = 0x3F800000,           // c3.w = 1
    [0x48BE] = VERTEX_ADDRESS | 3,   // fetch constant 95: a vertex buffer,
    [0x48BF] = sizeof vertices | 2,  // its size, and that its words are big-endian
};

// The game chooses the range, so the host must vouch for every byte of it.
static const void *read_memory(void *user, uint32_t address, uint32_t size) {
    (void)user;
    if (address < VERTEX_ADDRESS || address + size > VERTEX_ADDRESS + sizeof vertices)
        return NULL;
    return (const unsigned char *)vertices + (address - VERTEX_ADDRESS);
}

static void tell(void *saved, shipcap_message_kind kind, const char *text) {
    (void)fprintf(stderr, "%s\n", text);
    if (kind == SHIPCAP_MESSAGE_SAVED)
        *(atomic_bool *)saved = true;
}

static void draw_frame(shipcap_hook *hook) {
    if (shipcap_hook_is_recording(hook)) {
        shipcap_host_draw draw = {.registers = registers,
                                  .microcode = shader,
                                  .microcode_words = sizeof shader / sizeof *shader,
                                  .memory = read_memory};
        shipcap_hook_draw(hook, &draw);
    }
    shipcap_hook_swap(hook);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("usage: host FOLDER\n", stderr);
        return 2;
    }
    atomic_bool saved = false;
    shipcap_hook_params params = {.folder = argv[1], .burst_frames = 1, .message = tell, .user = &saved};
    shipcap_hook *hook = shipcap_hook_create(&params);
    shipcap_hook_trigger(hook);
    draw_frame(hook); // recording starts at this frame's swap
    draw_frame(hook);
    shipcap_hook_destroy(hook);
    return saved ? 0 : 1;
}
