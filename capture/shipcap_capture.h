// Reads a binary capture (docs/capture-format.md).
//
// An open capture never changes, so any number of threads may read it. Pointers that it hands out are valid
// until it is closed. A frame, draw or shader number must be below the matching count.
#ifndef SHIPCAP_CAPTURE_H
#define SHIPCAP_CAPTURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SHIPCAP_CONSTANT_COUNT 256       // float constants of a vertex shader, four floats each
#define SHIPCAP_MAX_INDEX_COUNT 65535    // of one draw; the hardware's field has 16 bits
#define SHIPCAP_INDEX_RESTART UINT32_MAX // among decoded indices: the strip or fan ends here
#define SHIPCAP_ALL_FRAMES SIZE_MAX

typedef struct shipcap_capture shipcap_capture;

// ---- Opening

typedef enum shipcap_capture_fault {
    SHIPCAP_CAPTURE_OK,
    SHIPCAP_CAPTURE_NOT_A_CAPTURE,
    SHIPCAP_CAPTURE_UNKNOWN_VERSION,
    SHIPCAP_CAPTURE_DAMAGED,
    SHIPCAP_CAPTURE_NO_WHOLE_FRAME, // cut off before the end of the first frame
    SHIPCAP_CAPTURE_NO_MEMORY,
} shipcap_capture_fault;

typedef struct shipcap_capture_error {
    shipcap_capture_fault fault;
    uint64_t offset;
    char message[160]; // "byte 4096: ...", to follow the file's name
} shipcap_capture_error;

// Whether the bytes start as a binary capture does.
bool shipcap_capture_detect(const void *bytes, size_t size);

// Verifies every checksum and reference. `bytes` needs no alignment, and must outlive the capture. Returns
// NULL and fills `error` on failure. A file that is cut off after a whole frame opens, with `cut_off` set.
shipcap_capture *shipcap_capture_open(const void *bytes, size_t size, shipcap_capture_error *error);

// The same, with the checksums spread over the caller's threads. `for_each` calls `job` once for each index
// below `count`, and returns when all are done.
typedef void shipcap_for_each(size_t count, void (*job)(void *context, size_t index), void *context);
shipcap_capture *shipcap_capture_open_parallel(const void *bytes, size_t size, shipcap_for_each *for_each,
                                               shipcap_capture_error *error);

// Accepts NULL.
void shipcap_capture_close(shipcap_capture *capture);

// Why the recording ended. After any but the first, the frames that the file has are whole all the same.
typedef enum shipcap_capture_ending {
    SHIPCAP_ENDING_COMPLETE,
    SHIPCAP_ENDING_DRAW_LIMIT,
    SHIPCAP_ENDING_SIZE_LIMIT,
    SHIPCAP_ENDING_NO_MEMORY,
    SHIPCAP_ENDING_SHUTDOWN,
} shipcap_capture_ending;

// A phrase such as "a frame had too many draws".
const char *shipcap_capture_ending_text(shipcap_capture_ending ending);

typedef struct shipcap_capture_info {
    uint32_t version;
    size_t frame_count;
    size_t draw_count;
    size_t shader_count;
    size_t resolve_count;         // left out; they are not draws
    size_t incomplete_draw_count; // draws with any flag
    size_t vertex_buffer_count;   // distinct contents
    size_t index_buffer_count;
    uint64_t vertex_bytes; // of the distinct contents
    uint64_t index_bytes;
    uint64_t file_bytes;
    size_t unknown_record_count; // skipped
    bool cut_off;                // the file ends early: warn the user
    shipcap_capture_ending ending;
} shipcap_capture_info;

const shipcap_capture_info *shipcap_capture_get_info(const shipcap_capture *capture);

// ---- Frames, shaders and draws

typedef struct shipcap_capture_frame {
    uint64_t number;  // swaps that the host made before this frame
    uint64_t time_us; // of the swap that began it, since the hook was created
    size_t first_draw;
    size_t draw_count;
    size_t resolve_count;
} shipcap_capture_frame;

const shipcap_capture_frame *shipcap_capture_get_frame(const shipcap_capture *capture, size_t frame);

// One vertex fetch of a shader. A mini-fetch has the buffer and stride of the full fetch before it.
typedef struct shipcap_attribute {
    uint32_t fetch_constant; // 0..95
    uint32_t format;         // Xenos's number: 57 is three floats
    uint32_t stride_words;
    int32_t offset_words;
    int32_t exponent_bias; // values are multiplied by 2 to this power
    bool is_signed;
    bool is_normalized;
    bool no_zero;         // signed and normalized values map as (2n + 1) / (2^bits - 1)
    bool by_vertex_index; // false if the shader computes the index, as instancing does
    uint32_t instruction; // its address in the microcode, in units of three words
} shipcap_attribute;

typedef struct shipcap_capture_shader {
    uint32_t id;               // dense, from 0, within this capture
    uint64_t hash;             // as Xenia gives it; 0 if no shader was bound
    const uint32_t *microcode; // in host order
    size_t microcode_words;
    const shipcap_attribute *attributes;
    size_t attribute_count;
    const shipcap_attribute *position; // the one that flows into the position export, or NULL
} shipcap_capture_shader;

const shipcap_capture_shader *shipcap_capture_get_shader(const shipcap_capture *capture, size_t id);

typedef enum shipcap_primitive {
    SHIPCAP_PRIMITIVE_POINTS = 1,
    SHIPCAP_PRIMITIVE_LINES = 2,
    SHIPCAP_PRIMITIVE_LINE_STRIP = 3,
    SHIPCAP_PRIMITIVE_TRIANGLES = 4,
    SHIPCAP_PRIMITIVE_TRIANGLE_FAN = 5,
    SHIPCAP_PRIMITIVE_TRIANGLE_STRIP = 6,
    SHIPCAP_PRIMITIVE_RECTANGLES = 8,
    SHIPCAP_PRIMITIVE_LINE_LOOP = 12,
    SHIPCAP_PRIMITIVE_QUADS = 13,
    SHIPCAP_PRIMITIVE_QUAD_STRIP = 14,
    SHIPCAP_PRIMITIVE_POLYGON = 15,
} shipcap_primitive;

// What a draw lacks.
enum {
    SHIPCAP_DRAW_NO_SHADER = 1,   // none was bound, or its microcode does not decode
    SHIPCAP_DRAW_NO_INDICES = 2,  // the index buffer could not be read
    SHIPCAP_DRAW_NO_VERTICES = 4, // one of the vertex buffers could not be read
};

typedef struct shipcap_capture_draw {
    const shipcap_capture_shader *shader; // never NULL
    uint32_t flags;
    uint32_t primitive; // a shipcap_primitive, or another of Xenos's numbers
    uint32_t index_count;
    bool indexed;             // false: the hardware counts from 0
    uint32_t constant_base;   // SQ_VS_CONST.base: the register that the shader calls c0
    uint32_t resolves_before; // in this frame; views that reuse a render target differ in it

    const shipcap_capture *capture; // these two are the reader's own
    const unsigned char *record;
} shipcap_capture_draw;

// Draws are numbered through the whole capture, in the order in which they were made.
shipcap_capture_draw shipcap_capture_get_draw(const shipcap_capture *capture, size_t draw);

// ---- Constants and render state

// Copies c[first] .. c[first + count - 1] to `out`, four floats each. Those past c255 read as zero.
void shipcap_capture_constants(const shipcap_capture_draw *draw, uint32_t first, uint32_t count, float *out);

typedef struct shipcap_flow_constants {
    uint32_t bools[8]; // b[i] is bit i % 32 of word i / 32
    uint32_t loops[32];
} shipcap_flow_constants;

shipcap_flow_constants shipcap_capture_flow_constants(const shipcap_capture_draw *draw);

// Registers as the guest wrote them.
typedef struct shipcap_render_state {
    uint32_t surface_info;      // RB_SURFACE_INFO
    uint32_t color_info[4];     // RB_COLOR_INFO, RB_COLOR1_INFO ..
    uint32_t depth_info;        // RB_DEPTH_INFO
    uint32_t mode_control;      // RB_MODECONTROL; low 3 bits: 4 colour and depth, 5 depth only
    uint32_t color_mask;        // RB_COLOR_MASK
    uint32_t depth_control;     // RB_DEPTHCONTROL
    uint32_t color_control;     // RB_COLORCONTROL
    uint32_t blend_control[4];  // RB_BLENDCONTROL0 ..
    uint32_t stencil_ref_mask;  // RB_STENCILREFMASK
    uint32_t cull_control;      // PA_SU_SC_MODE_CNTL
    uint32_t clip_control;      // PA_CL_CLIP_CNTL
    uint32_t viewport_control;  // PA_CL_VTE_CNTL
    float viewport[6];          // PA_CL_VPORT_*: scale and offset of x, then of y, then of z
    uint32_t screen_scissor[2]; // PA_SC_SCREEN_SCISSOR_TL, _BR
    uint32_t window_offset;     // PA_SC_WINDOW_OFFSET
    uint32_t window_scissor[2]; // PA_SC_WINDOW_SCISSOR_TL, _BR
    uint32_t vertex_control;    // PA_SU_VTX_CNTL
    uint32_t program_control;   // SQ_PROGRAM_CNTL
    uint32_t vs_constants;      // SQ_VS_CONST
    uint32_t output_path;       // VGT_OUTPUT_PATH_CNTL; low 2 bits: 1 is tessellation
    uint32_t tessellation;      // VGT_HOS_CNTL
} shipcap_render_state;

shipcap_render_state shipcap_capture_render_state(const shipcap_capture_draw *draw);

// Equal for draws with the same mode, surface, depth target, first colour target and viewport, in any
// capture. Material state and the scissor and window offset (so the tiles of one view) do not count.
uint64_t shipcap_capture_pass_key(const shipcap_capture_draw *draw);

// ---- Geometry

// The buffer from which a draw fetches one attribute.
typedef struct shipcap_vertex_buffer {
    const shipcap_attribute *attribute;
    uint32_t address;      // guest physical
    uint32_t vertex_count; // of the whole buffer
    // The vertices that the capture holds: all, except where a draw uses a small part of a buffer of more
    // than 256 KiB. Then they span the draw's indices.
    uint32_t first_stored;
    uint32_t stored_count;
    uint64_t key; // equal when the stored bytes and the attribute's layout are equal, in any capture

    const unsigned char *bytes; // these three are the reader's own
    uint32_t first_byte;
    uint32_t byte_order;
} shipcap_vertex_buffer;

// `attribute` is one of the draw's shader. Returns false, and zeroes `out`, if it is NULL or its buffer
// could not be read.
bool shipcap_capture_vertex_buffer(const shipcap_capture_draw *draw, const shipcap_attribute *attribute,
                                   shipcap_vertex_buffer *out);

// The same, for the position attribute.
bool shipcap_capture_position_buffer(const shipcap_capture_draw *draw, shipcap_vertex_buffer *out);

// The bytes as the guest has them, from the first stored vertex's attribute to the end of the last one's.
const unsigned char *shipcap_vertex_buffer_bytes(const shipcap_vertex_buffer *buffer, size_t *size);

// Decodes vertices first .. first + count - 1 to `components` (1..4) floats each: 3 for positions. The
// components are in stored order, and those that the format lacks are 0. Values may be NaN or infinite.
// Returns false, and writes nothing, unless all of these vertices are stored.
bool shipcap_vertex_buffer_decode(const shipcap_vertex_buffer *buffer, uint32_t first, uint32_t count,
                                  uint32_t components, float *out);

// Writes the draw's index_count vertex numbers as the shader sees them (offset added, then clamped), or
// SHIPCAP_INDEX_RESTART. They may lie outside the buffer. Returns false with SHIPCAP_DRAW_NO_INDICES.
bool shipcap_capture_indices(const shipcap_capture_draw *draw, uint32_t *out);

// One of them; SHIPCAP_INDEX_RESTART also where there is none.
uint32_t shipcap_capture_index(const shipcap_capture_draw *draw, uint32_t i);

// Equal when the position buffer's key, the primitive type and the indices are equal, whatever the
// addresses and in any capture. 0, and only then, if the draw lacks positions or indices.
uint64_t shipcap_capture_geometry_key(const shipcap_capture_draw *draw);

// ---- Text log

// Writes one frame, or SHIPCAP_ALL_FRAMES, whatever the locale. Returns false, with errno set, if a write
// fails. It does not flush `out`.
bool shipcap_capture_write_log(const shipcap_capture *capture, size_t frame, FILE *out);

#ifdef __cplusplus
}
#endif

#endif
