#include "correlator/matrix/matrix.h"

#include <float.h>
#include <string.h>

// Beyond this, a part a thousand units away could be misplaced by more than the tolerance of a table.
#define WORST_ANGLE_ERROR 1e-3

void matrices_create(struct pool *pool, struct recording *recording, const override_list *overrides,
                     const bool *wanted, struct matrices *matrices) {
    *matrices = (struct matrices){pool, recording,
                                  POOL_NEW(pool, struct shader_matrix, recording->shaders.count), NULL};
    bool *has_wanted = POOL_NEW(pool, bool, recording->shaders.count);
    for (size_t i = 0; wanted && i < recording->draws.count; i++)
        has_wanted[recording->draws.items[i].shader] |= wanted[recording->draws.items[i].geometry];
    for (size_t i = 0; i < recording->draws.count; i++) {
        const struct draw *draw = &recording->draws.items[i];
        if (!wanted || !has_wanted[draw->shader] || wanted[draw->geometry])
            LIST_ADD(pool, matrices->shaders[draw->shader].draws, i);
    }
    for (size_t s = 0; s < recording->shaders.count; s++)
        for (size_t i = 0; overrides && i < overrides->count; i++) {
            const struct layout_override *given = &overrides->items[i];
            if (given->for_all ? !matrices->shaders[s].given
                               : given->shader == recording->shaders.items[s].hash) {
                matrices->shaders[s].given = true;
                matrices->shaders[s].layout = given->layout;
            }
        }
    // Find the usual layout first, so that a shader that needs it to vouch for a block has it in any order.
    for (size_t s = 0; s < recording->shaders.count && !matrices->usual; s++)
        if (has_wanted[s] && matrices_of_shader(matrices, s)->failure)
            matrices->shaders[s].known = false;
}

// A shader may branch, so several of its draws are asked.
static void ask_microcode(struct matrices *matrices, struct shader_matrix *shader) {
    size_t count = shader->draws.count < 64 ? shader->draws.count : 64;
    shader->from_microcode = shader->layout.has_w = true;
    for (size_t i = 0; i < count; i++) {
        struct position_use use;
        draw_position_use(matrices->recording, shader->draws.items[i * shader->draws.count / count], &use);
        if (use.failure)
            shader->failure = use.failure;
        else if (!shader->description)
            shader->description = use.description;
        else if (!strstr(shader->description, use.description))
            shader->description =
                pool_format(matrices->pool, "%s, or %s", shader->description, use.description);
    }
}

// A binary capture that is given beside a log may have the microcode of the log's shader.
static const char *check_against_microcode(struct matrices *matrices, size_t shader,
                                           const struct layout *layout) {
    size_t same = recording_find_shader(
        matrices->recording, (struct shader){matrices->recording->shaders.items[shader].hash, false});
    const struct shader_matrix *known = same == NONE ? NULL : matrices_of_shader(matrices, same);
    if (!known || known->failure)
        return known ? known->failure : NULL;
    return strcmp(known->description, layout_describe(matrices->pool, layout)) != 0
               ? "its microcode, in another capture, does not use the registers that the log suggests"
               : NULL;
}

const struct shader_matrix *matrices_of_shader(struct matrices *matrices, size_t shader) {
    struct shader_matrix *found = &matrices->shaders[shader];
    if (found->known)
        return found;
    found->known = true;
    if (!found->given && !matrices->recording->shaders.items[shader].from_log) {
        ask_microcode(matrices, found);
        return found;
    }
    found->failure = found->given
                         ? layout_check(matrices->recording, &found->draws, &found->layout)
                         : layout_search(matrices->recording, &found->draws, matrices->usual, &found->layout);
    if (!found->failure && !found->given)
        found->failure = check_against_microcode(matrices, shader, &found->layout);
    found->description = found->failure ? NULL : layout_describe(matrices->pool, &found->layout);
    if (!found->failure && !matrices->usual)
        matrices->usual = &found->layout;
    return found;
}

bool matrices_lack_w(struct matrices *matrices, size_t draw) {
    const struct shader_matrix *shader =
        matrices_of_shader(matrices, matrices->recording->draws.items[draw].shader);
    return !shader->failure && !shader->layout.has_w;
}

bool matrices_clip(struct matrices *matrices, size_t draw, struct clip *clip) {
    const struct shader_matrix *shader =
        matrices_of_shader(matrices, matrices->recording->draws.items[draw].shader);
    if (shader->from_microcode) {
        struct position_use use;
        draw_position_use(matrices->recording, draw, &use);
        memcpy(clip->rows, use.clip, sizeof clip->rows);
        clip->has_w = true;
        return !use.failure;
    }
    if (shader->failure)
        return false;
    float registers[4][4];
    draw_constants(matrices->recording, draw, shader->layout.first, layout_register_count(&shader->layout),
                   registers);
    *clip = layout_read(&shader->layout, (const float(*)[4])registers);
    return true;
}

static bool measure_rows(const struct clip *clip, int third, double quantum,
                         struct measurement *measurement) {
    *measurement = (struct measurement){.map = clip_map(clip, third), .kind = third == 3};
    affine inverse = affine_inverse(&measurement->map);
    if (!affine_is_finite(&inverse))
        return false;
    for (int row = 0; row < 3; row++) {
        double gain = vec3_length(affine_column(&inverse, row));
        measurement->angle_error +=
            gain * (quantum + FLT_EPSILON * vec3_length(affine_row(&measurement->map, row)));
        measurement->shift_error += gain * (quantum + FLT_EPSILON * fabs(measurement->map.m[row][3]));
    }
    return measurement->angle_error < WORST_ANGLE_ERROR;
}

bool measure_clip(const struct clip *clip, double quantum, bool prefer_z, struct measurement *measurement) {
    bool perspective = clip_is_perspective(clip);
    return ((prefer_z || !perspective) && measure_rows(clip, 2, quantum, measurement)) ||
           (perspective && measure_rows(clip, 3, quantum, measurement));
}

bool matrices_measure(struct matrices *matrices, size_t draw, bool prefer_z,
                      struct measurement *measurement) {
    const struct recording *recording = matrices->recording;
    struct clip clip;
    const struct draw *record = &recording->draws.items[draw];
    if (!matrices_clip(matrices, draw, &clip) ||
        !measure_clip(&clip, recording->sources.items[record->source].quantum, prefer_z, measurement))
        return false;
    measurement->kind += matrices->shaders[record->shader].layout.second_camera ? 2 : 0;
    return true;
}
