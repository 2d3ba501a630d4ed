#include "correlator/base/spelling.h"
#include "tools/view/outputs.h"

static bool check_output(const struct request *request, const char *path, struct error *error) {
    const char *table = request_text(request, OPTION_STATIC);
    bool clash = table && path_is_same(path, table);
    for (size_t i = 0; i < request->operands.count; i++)
        clash |= path_is_same(path, request->operands.items[i]);
    if (clash)
        return FAIL(error, "%s is one of the inputs; name another file with --png", path);
    return name_has_suffix(path, ".png") || FAIL(error, "%s: the sheet's name must end in .png", path);
}

static bool run(const struct request *request, struct error *error) {
    const char *png = request_text(request, OPTION_PNG);
    enum showing showing = request_text(request, OPTION_DIFF) ? SHOWING_DIFF : SHOWING_PLACED;
    struct scene scene;
    double scale = 1;
    if (!request_length(request, OPTION_SCALE, &scale, error) ||
        (png && !check_output(request, png, error)) || !scene_load(request, &scene, error))
        return false;
    if (showing == SHOWING_DIFF)
        outcomes_print(request->pool, &(outcome_list){&scene.outcome, 1, 1}, stdout);
    return png ? sheet_write(request->pool, &scene, showing, png, error)
               : viewer_run(request->pool, &scene, showing, scale, error);
}

static const struct command view_command = {
    .name = "shipcap-view",
    .is_program = true,
    .operands = "[CAPTURE...|TABLE] [--ship SHIP] [--diff] [--png FILE] [OPTION...]",
    .summary =
        "Shows the assembled ship in a window, or on a sheet of four views.\nThe placement is the one that "
        "`shipcap export` takes. Without --ship, it shows a body that `shipcap discover` finds.",
    .example = "shipcap-view data/demo/capture.shipcap --ship demo",
    .options = (const enum option_id[]){OPTION_SHIP, OPTION_PNG, OPTION_DIFF, OPTION_STATIC, OPTION_TOLERANCE,
                                        OPTION_BASIS_TOLERANCE, OPTION_BODY, OPTION_SCALE, OPTION_MESHES,
                                        OPTION_REF, OPTION_ACCEPT, OPTION_MATRIX, OPTION_REACH, OPTION_STAGE,
                                        OPTION_GAME, OPTION_HELP},
    .run = run,
};

int main(int count, char **arguments) {
    return command_main(&view_command, count, arguments);
}
