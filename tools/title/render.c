#include "tools/title/render.h"

#include "tools/title/pm4.h"
#include "tools/title/shaders.h"

#include <stdlib.h>

enum { MODE_COLOUR = 4, MODE_DEPTH = 5, MODE_RESOLVE = 6 };
enum { DEPTH_TEST = 1 << 1 | 6 << 4, DEPTH_WRITE = 1 << 2 }; // 6: greater or equal
enum { CULL_FRONT = 1, CULL_BACK = 2, FRONT_IS_CLOCKWISE = 4 };
enum { TRIANGLE_LIST = 4, RECTANGLE_LIST = 8, AUTO_INDEX = 2 << 6 };
enum { SWAP_8_IN_16 = 1, SWAP_8_IN_32 = 2, VERTEX_FETCH = 3 };
enum { MESH_FETCH_CONSTANT = 95, FIRST_PIXEL_CONSTANT = 256 };
enum { SCREEN_SIZE = SCREEN_WIDTH | SCREEN_HEIGHT << 16 };

typedef struct {
    Span vertices, indices;
    uint32_t index_count;
    Layout layout;
    Bounds bounds;
    const Technique *technique;
    Span shaders[SHADING_COUNT], defined;
} Model;

typedef struct {
    Model models[MODEL_COUNT], sparks;
    Span vertex_shaders[SHADING_COUNT][LAYOUT_COUNT], pixel_shaders[SHADING_COUNT], screen_rectangle;
} Resources;

Span render_store(Rendering *rendering, Blob bytes) {
    blob_align(&rendering->data, 256);
    blob_align(&bytes, 4);
    if (rendering->data.size + bytes.size > MEMORY_END - DATA_ADDRESS)
        title_fail("the title's data does not fit in its %d bytes of guest memory",
                   MEMORY_END - DATA_ADDRESS);
    Span span = {DATA_ADDRESS + (uint32_t)rendering->data.size, (uint32_t)(bytes.size / 4)};
    blob_append_blob(&rendering->data, &bytes);
    free(bytes.bytes);
    return span;
}

// Frees the mesh.
static Model store_model(Rendering *rendering, Mesh mesh, const Technique *technique, Layout layout) {
    Model model = {.index_count = (uint32_t)mesh.index_count,
                   .layout = layout,
                   .bounds = vertices_bounds(&mesh),
                   .technique = technique};
    model.vertices = render_store(rendering, vertices_buffer(&mesh, technique->encoding, layout));
    Blob indices = {0};
    for (size_t i = 0; i < mesh.index_count; i++)
        blob_append(&indices, (uint8_t[]){(uint8_t)(mesh.indices[i] >> 8), (uint8_t)mesh.indices[i]}, 2);
    model.indices = render_store(rendering, indices);
    mesh_free(&mesh);
    return model;
}

static void store_models(Rendering *rendering, Resources *resources, const Variant *variant) {
    for (int model = 0; model < MODEL_COUNT; model++) {
        bool special = variant->bridge && model / LEVEL_COUNT == BRG_01;
        resources->models[model] =
            store_model(rendering, scene_model(model), special ? variant->bridge : variant->usual,
                        scene_model_is_large(model) ? LAYOUT_WIDE : LAYOUT_PACKED);
    }
    if (variant->sparks)
        resources->sparks = store_model(rendering, scene_sparks(), variant->sparks, LAYOUT_PACKED);
}

// Models of the usual technique share their microcode.
static void give_shaders(Rendering *rendering, const Resources *resources, const Variant *variant,
                         Model *model) {
    for (Shading shading = 0; shading < SHADING_COUNT; shading++)
        model->shaders[shading] =
            model->technique == variant->usual
                ? resources->vertex_shaders[shading][model->layout]
                : render_store(rendering, shaders_vertex_microcode(model->technique, shading, model->layout));
    if (model->technique->defined.count) {
        Blob defined = {0};
        constants_write(&defined, &model->technique->defined);
        model->defined = render_store(rendering, defined);
    }
}

static void store_resources(Rendering *rendering, Resources *resources, const Variant *variant) {
    store_models(rendering, resources, variant);
    for (Shading shading = 0; shading < SHADING_COUNT; shading++) {
        resources->pixel_shaders[shading] = render_store(rendering, shaders_pixel_microcode(shading));
        for (Layout layout = 0; layout < LAYOUT_COUNT; layout++)
            resources->vertex_shaders[shading][layout] =
                render_store(rendering, shaders_vertex_microcode(variant->usual, shading, layout));
    }
    for (int model = 0; model < MODEL_COUNT; model++)
        give_shaders(rendering, resources, variant, &resources->models[model]);
    if (variant->sparks)
        give_shaders(rendering, resources, variant, &resources->sparks);
    Blob corners = {0};
    uint32_t right = float_bits(SCREEN_WIDTH), bottom = float_bits(SCREEN_HEIGHT);
    blob_words(&corners, WORDS(0, 0, right, 0, right, bottom));
    resources->screen_rectangle = render_store(rendering, corners);
}

static void set_register(Blob *commands, uint32_t index, uint32_t value) {
    pm4_registers(commands, index, &value, 1);
}

static void set_constants(Blob *commands, uint32_t first, Constants constants) {
    blob_words(commands, WORDS(pm4_header(PM4_SET_CONSTANT, 1 + 4 * constants.count),
                               PM4_FLOAT_CONSTANT << 16 | 4 * first));
    constants_write(commands, &constants);
}

static void set_vertices(Blob *commands, uint32_t fetch_constant, Span vertices) {
    pm4_packet(commands, PM4_SET_CONSTANT,
               WORDS(PM4_FETCH_CONSTANT << 16 | 2 * fetch_constant, vertices.address | VERTEX_FETCH,
                     vertices.words << 2 | SWAP_8_IN_32));
}

static void set_common_state(Blob *commands) {
    // The depth buffer follows the colour buffer in EDRAM, which is counted in tiles of 80 x 16 pixels.
    pm4_registers(commands, RB_SURFACE_INFO,
                  WORDS(SCREEN_WIDTH, 0, SCREEN_WIDTH / 80 * (SCREEN_HEIGHT / 16)));
    pm4_registers(commands, PA_SC_SCREEN_SCISSOR_TL, WORDS(0, SCREEN_SIZE));
    pm4_registers(commands, PA_SC_WINDOW_OFFSET, WORDS(0, 0, SCREEN_SIZE));
    pm4_registers(commands, VGT_MAX_VTX_INDX, WORDS(0xFFFFFF, 0, 0));
    double x = SCREEN_WIDTH / 2.0, y = SCREEN_HEIGHT / 2.0;
    pm4_registers(commands, PA_CL_VPORT_XSCALE,
                  WORDS(float_bits(x), float_bits(x), float_bits(-y), float_bits(y), float_bits(1), 0));
    // Nine registers for each shader, and two interpolators, each less one; one colour is exported.
    set_register(commands, SQ_PROGRAM_CNTL, 8 | 8 << 8 | 1 << 20 | 2 << 27);
    set_register(commands, RB_BLENDCONTROL0, 0x00010001); // the source replaces the destination
    set_register(commands, PA_CL_CLIP_CNTL, 1 << 19);     // Direct3D's clip space
    set_register(commands, PA_CL_VTE_CNTL, 0x43F); // the whole viewport applies, after the division by W
    set_register(commands, PA_SU_VTX_CNTL, 1);     // pixel centres at 0.5
    pm4_registers(commands, SQ_VS_CONST, WORDS(255 << 12, FIRST_PIXEL_CONSTANT | 255 << 12));
}

static void set_pixel_shader(Blob *commands, const Resources *resources, Shading shading) {
    Span shader = resources->pixel_shaders[shading];
    pm4_packet(commands, PM4_IM_LOAD, WORDS(shader.address | PM4_PIXEL_SHADER, shader.words));
    set_constants(commands, FIRST_PIXEL_CONSTANT, shaders_pixel_constants(shading));
}

static void set_technique_constants(Blob *commands, const Model *model, const Draw *draw) {
    const Technique *technique = model->technique;
    // As Direct3D does with a shader's literals, these come from memory.
    if (model->defined.words)
        pm4_packet(commands, PM4_LOAD_ALU_CONSTANT,
                   WORDS(model->defined.address,
                         PM4_FLOAT_CONSTANT << 16 | (4 * FIRST_PIXEL_CONSTANT - model->defined.words),
                         model->defined.words));
    if (technique->constants)
        set_constants(commands, technique->first, technique->constants(draw, model->bounds));
    if (technique->branch)
        pm4_packet(commands, PM4_SET_CONSTANT,
                   WORDS(PM4_BOOLEAN_CONSTANT << 16 | BRANCH_BOOLEAN / 32, (uint32_t)technique->branch(draw)
                                                                               << BRANCH_BOOLEAN % 32));
}

static void add_draw(Blob *commands, const Model *model, Shading shading, const Draw *draw, Vector eye) {
    Span shader = model->shaders[shading];
    // The sky is seen from inside, and a mirroring matrix turns a mesh inside out.
    bool inside = draw->look == LOOK_SKY || matrix_determinant(draw->world) < 0;
    set_register(commands, PA_SU_SC_MODE_CNTL, FRONT_IS_CLOCKWISE | (inside ? CULL_FRONT : CULL_BACK));
    pm4_packet(commands, PM4_IM_LOAD, WORDS(shader.address | PM4_VERTEX_SHADER, shader.words));
    set_constants(commands, 0, shaders_vertex_constants(model->technique, shading, draw, eye));
    set_technique_constants(commands, model, draw);
    set_vertices(commands, MESH_FETCH_CONSTANT, model->vertices);
    pm4_packet(commands, PM4_DRAW_INDX,
               WORDS(0, TRIANGLE_LIST | model->index_count << 16, model->indices.address,
                     model->index_count | (uint32_t)SWAP_8_IN_16 << 30));
}

static void add_depth_pass(Blob *commands, const Resources *resources, const Frame *frame) {
    set_register(commands, RB_MODECONTROL, MODE_DEPTH);
    set_register(commands, RB_COLOR_MASK, 0);
    set_register(commands, RB_DEPTHCONTROL, DEPTH_TEST | DEPTH_WRITE);
    for (const Draw *draw = frame->draws; draw < frame->draws + frame->draw_count; draw++)
        if (draw->look != LOOK_SKY && draw->look != LOOK_HUD)
            add_draw(commands, &resources->models[draw->model], SHADING_DEPTH, draw, frame->eye);
}

// Sorted by shader, as an engine would, so the draws come in another order than in the depth pass.
static void add_colour_pass(Blob *commands, const Resources *resources, const Frame *frame) {
    static const Shading SHADINGS[] = {[LOOK_SUNLIT] = SHADING_SUN,
                                       [LOOK_PLANETLIT] = SHADING_SUN_AND_PLANET,
                                       [LOOK_SKY] = SHADING_SKY,
                                       [LOOK_HUD] = SHADING_SUN};
    set_register(commands, RB_MODECONTROL, MODE_COLOUR);
    set_register(commands, RB_COLOR_MASK, 0xF);
    for (Look look = 0; look < COUNT_OF(SHADINGS); look++) {
        set_register(commands, RB_DEPTHCONTROL, look == LOOK_HUD ? 0 : DEPTH_TEST);
        set_pixel_shader(commands, resources, SHADINGS[look]);
        for (const Draw *draw = frame->draws; draw < frame->draws + frame->draw_count; draw++)
            if (draw->look == look)
                add_draw(commands, &resources->models[draw->model], SHADINGS[look], draw, frame->eye);
    }
}

// They trail the ship, so they have the matrix of its reference part.
static void add_sparks(Blob *commands, const Resources *resources, const Frame *frame) {
    set_register(commands, RB_DEPTHCONTROL, DEPTH_TEST);
    set_pixel_shader(commands, resources, SHADING_SUN);
    add_draw(commands, &resources->sparks, SHADING_SUN, &frame->draws[0], frame->eye);
}

// A resolve is a rectangle drawn in copy mode. It copies EDRAM to the front buffer, and clears it for the
// next frame.
static void add_resolve(Blob *commands, const Resources *resources) {
    enum { CLEAR_BOTH = 3 << 8, CONVERT = 1 << 20, FORMAT_8_8_8_8 = 6 << 7 };
    set_register(commands, RB_MODECONTROL, MODE_RESOLVE);
    pm4_registers(commands, RB_COPY_CONTROL,
                  WORDS(CLEAR_BOTH | CONVERT, FRONT_BUFFER_ADDRESS, SCREEN_SIZE, FORMAT_8_8_8_8));
    pm4_registers(commands, RB_DEPTH_CLEAR, WORDS(0, 0xFF000000, 0xFF000000));
    set_vertices(commands, 0, resources->screen_rectangle);
    pm4_packet(commands, PM4_DRAW_INDX_2, WORDS(RECTANGLE_LIST | AUTO_INDEX | 3 << 16));
}

void render_loop(Rendering *rendering, const Variant *variant) {
    rendering->data = (Blob){0};
    Resources resources = {0};
    store_resources(rendering, &resources, variant);
    Ship ship = ship_assemble();
    for (int number = 0; number < FRAME_COUNT; number++) {
        Frame frame;
        scene_frame(&ship, number, &frame);
        Blob commands = {0};
        set_common_state(&commands);
        add_depth_pass(&commands, &resources, &frame);
        add_colour_pass(&commands, &resources, &frame);
        if (variant->sparks)
            add_sparks(&commands, &resources, &frame);
        add_resolve(&commands, &resources);
        rendering->frames[number] = render_store(rendering, commands);
    }
}
