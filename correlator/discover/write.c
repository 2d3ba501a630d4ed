
#include "correlator/base/text_file.h"
#include "correlator/discover/body.h"
#include "correlator/ship/obj_write.h"
#include "correlator/ship/ship_write.h"

struct output {
    const char *folder, *path;
    struct text_file text;
};
typedef LIST(struct output) output_list;

static FILE *add_output(struct pool *pool, output_list *outputs, const char *folder, const char *name) {
    LIST_ADD(pool, *outputs, (struct output){folder, pool_format(pool, "%s/%s", folder, name), .text = {0}});
    return text_file_open(&outputs->items[outputs->count - 1].text);
}

static void close_output(struct pool *pool, output_list *outputs) {
    text_file_close(pool, &outputs->items[outputs->count - 1].text);
}

static void list_outputs(struct pool *pool, const struct body *body, const char *folder,
                         output_list *outputs) {
    static const char *const suffixes[] = {"", "_m", "_l"};
    const char *meshes = pool_format(pool, "%s/meshes", folder);
    struct map stems = {0};
    for (size_t p = 0; p < body->ship.parts.count; p++) {
        struct part *part = &body->ship.parts.items[p];
        for (size_t l = 0; l < part->levels.count; l++) {
            const char *level = pool_format(pool, "%s%s", part->name,
                                            l < 3 ? suffixes[l] : pool_format(pool, "_l%zu", l - 1));
            const char *name = pool_format(pool, "%s.obj", file_stem(pool, level, &stems));
            part->levels.items[l].path = pool_format(pool, "meshes/%s", name);
            mesh_write_obj(add_output(pool, outputs, meshes, name), &part->levels.items[l].mesh);
            close_output(pool, outputs);
        }
    }
    ship_write_yaml(add_output(pool, outputs, folder, "ship.yaml"), &body->ship,
                    "Found by `shipcap discover`.");
    close_output(pool, outputs);
    placement_write_yaml(add_output(pool, outputs, folder, "ship_placements.yaml"), &body->placement);
    close_output(pool, outputs);
}

bool bodies_write(struct pool *pool, const body_list *bodies, const char *folder, struct error *error) {
    output_list outputs = {0};
    text_list folders = {0};
    struct map stems = {0};
    for (size_t i = 0; i < bodies->count; i++) {
        LIST_ADD(pool, folders,
                 pool_format(pool, "%s/%s", folder, file_stem(pool, bodies->items[i].ship.id, &stems)));
        list_outputs(pool, &bodies->items[i], folders.items[i], &outputs);
    }
    for (size_t i = 0; i < outputs.count; i++)
        if (!text_file_may_write(&outputs.items[i].text, outputs.items[i].path, error))
            return false;
    for (size_t i = 0; i < outputs.count; i++)
        if (!folder_create(outputs.items[i].folder, error) ||
            !text_file_write(&outputs.items[i].text, outputs.items[i].path, error))
            return false;
    for (size_t i = 0; i < folders.count; i++)
        NOTE("wrote %s/ship.yaml, its meshes and its placement", folders.items[i]);
    return true;
}
