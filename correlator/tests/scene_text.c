// Writes the text log with no code of the hook's.
#include <inttypes.h>

#include "correlator/tests/scene_capture.h"

enum { LOGGED_POSITIONS = 64, LOGGED_CONSTANTS = 48 };

// Formatting is most of the cost of a large log, so what did not change is not formatted again.
struct logger {
    FILE *out;
    bool four_decimals;
    struct scene_constants constants;
    struct {
        float values[4];
        char text[256];
    } shown[LOGGED_CONSTANTS];
};

static const char *format_positions(struct pool *pool, const struct scene_buffer *buffer) {
    char text[LOGGED_POSITIONS * 64] = "";
    size_t used = 0;
    for (uint32_t i = 0; i < buffer->point_count && i < LOGGED_POSITIONS; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, " (%.4f,%.4f,%.4f)", buffer->points[i][0],
                                 buffer->points[i][1], buffer->points[i][2]);
    return pool_format(pool, "%s", text);
}

static void print_constant(struct logger *logger, int index) {
    const float *c = logger->constants.c[index];
    char *text = logger->shown[index].text;
    bool changed = !*text;
    for (int k = 0; k < 4; k++) {
        changed |= logger->shown[index].values[k] != c[k];
        logger->shown[index].values[k] = c[k];
    }
    if (changed)
        snprintf(text, sizeof logger->shown[index].text,
                 logger->four_decimals ? " c%d=(%.4f,%.4f,%.4f,%.4f)" : " c%d=(%.9g,%.9g,%.9g,%.9g)", index,
                 c[0], c[1], c[2], c[3]);
    fputs(text, logger->out);
}

// A shadow pass has one shader; other passes have two materials. Each layout has its own shaders.
static uint64_t shader_hash(const struct scene *scene, const struct scene_draw *draw) {
    uint64_t material = scene->passes.items[draw->pass].projection == SCENE_SHADOW ? 2 : draw->buffer % 2;
    return dice_next(&(struct dice){material << 16 | draw->layout.shape << 8 | draw->layout.first});
}

void scene_write_text(FILE *out, const struct scene *scene, const struct scene_film *film, size_t first,
                      size_t end, enum scene_form form) {
    struct logger logger = {out, form == SCENE_FIRST_HOOK, .constants = scene_constants_create()};
    struct pool *pool = pool_create();
    const char **positions = POOL_NEW(pool, const char *, film->buffers.count);
    for (size_t i = first; i < end; i++) {
        const struct scene_draw *draw = &film->draws.items[i];
        const struct scene_buffer *buffer = &film->buffers.items[draw->buffer];
        if (form == SCENE_TEXT && (i == first || draw->frame != draw[-1].frame))
            fprintf(out, "FRAME %zu\n", draw->frame);
        scene_constants_load(&logger.constants, draw);
        if (positions[draw->buffer] && form == SCENE_FIRST_HOOK)
            continue;
        if (!positions[draw->buffer])
            positions[draw->buffer] = format_positions(pool, buffer);
        fprintf(out,
                "DRAW vbase=0x%08zX stride=6 vcount=%" PRIu32 " indices=%zu prim=4 vs=0x%016" PRIX64
                "\n  pos:%s\n  vsconst base=0:",
                0x0A000000 + 0xA000 * draw->buffer, buffer->point_count, buffer->indices.count,
                shader_hash(scene, draw), positions[draw->buffer]);
        for (int k = 0; k < LOGGED_CONSTANTS; k++)
            print_constant(&logger, k);
        fputc('\n', out);
    }
    pool_destroy(pool);
}
