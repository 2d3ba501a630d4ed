#include "correlator/base/spelling.h"
#include "correlator/cli/cli.h"
#include "correlator/model/glb.h"

static bool check_output(const struct request *request, const struct ship *ship, const char *output,
                         struct error *error) {
    bool clash = path_is_same(output, ship->path);
    for (size_t i = 0; i < request->operands.count; i++)
        clash |= path_is_same(output, request->operands.items[i]);
    for (size_t p = 0; p < ship->parts.count; p++)
        for (size_t l = 0; l < ship->parts.items[p].levels.count; l++) {
            const char *path = ship->parts.items[p].levels.items[l].path;
            clash |= path && path_is_same(output, path);
        }
    if (clash)
        return FAIL(error, "%s is one of the inputs; name another file with -o", output);
    return name_has_suffix(output, ".glb") ||
           FAIL(error, "%s: the model is binary glTF, so its name must end in .glb", output);
}

static void report(struct pool *pool, const struct model *model, const char *output) {
    size_t triangles = 0, captured = 0;
    text_list coarse = {0}, turned = {0};
    for (size_t i = 0; i < model->instances.count; i++)
        triangles += model->meshes.items[model->instances.items[i].mesh].mesh.triangle_count;
    for (size_t i = 0; i < model->meshes.count; i++) {
        const struct model_mesh *mesh = &model->meshes.items[i];
        captured += mesh->captured;
        if (mesh->level && mesh->level != NONE)
            LIST_ADD(pool, coarse, mesh->name);
        if (mesh->turned)
            LIST_ADD(pool, turned, mesh->name);
    }
    if (coarse.count)
        NOTE("at a lower level of detail, for want of a closer capture: %s",
             spelling_list(pool, coarse.items, coarse.count));
    if (turned.count)
        NOTE("inside out, and turned to face outward: %s", spelling_list(pool, turned.items, turned.count));
    say(stdout, "%s: %zu instance%s, %zu triangle%s", output, model->instances.count,
        plural(model->instances.count), triangles, plural(triangles));
    say(stdout, "placed by %s", model->description);
    say(stdout, "meshes: %zu from files, %zu from captures", model->meshes.count - captured, captured);
}

static bool run(const struct request *request, struct error *error) {
    struct correlate_options options;
    struct ship ship;
    struct model model;
    const char *output = request_text(request, OPTION_OUTPUT);
    if (!output)
        return FAIL(error, "name the file to write with -o, such as -o ship.glb");
    if (!request_ship(request, &ship, error) || !request_correlate_options(request, &ship, &options, error) ||
        !check_output(request, &ship, output, error) ||
        !model_load(request->pool, &ship, &request->operands, &options, &model, error) ||
        !model_write_glb(&model, output, error))
        return false;
    if (options.reference && model.origin != ORIGIN_CAPTURES)
        WARN("--ref applies to captures only, and was not used");
    report(request->pool, &model, output);
    return true;
}

const struct command export_command = {
    .name = "export",
    .operands = "[CAPTURE...|TABLE] --ship SHIP -o FILE.glb [OPTION...]",
    .summary =
        "Writes the assembled ship as a glTF model, for Blender.\nThe placement comes from the captures or "
        "table given, else the ship's rigs, else the baked table.",
    .example = "shipcap export data/demo/capture.shipcap --ship demo -o demo.glb",
    .options = (const enum option_id[]){OPTION_SHIP, OPTION_OUTPUT, OPTION_MESHES, OPTION_REF, OPTION_ACCEPT,
                                        OPTION_MATRIX, OPTION_REACH, OPTION_STAGE, OPTION_GAME, OPTION_HELP},
    .run = run,
};
