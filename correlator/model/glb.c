#include "correlator/model/glb.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "correlator/model/trs.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "GLB is little-endian, and is written from memory");

enum { GLTF_UNSIGNED_INT = 5125, GLTF_FLOAT = 5126, GLTF_VERTICES = 34962, GLTF_INDICES = 34963 };
enum { GLB_MAGIC = 0x46546C67, GLB_JSON = 0x4E4F534A, GLB_BINARY = 0x004E4942, GLB_HEADERS = 28 };
enum { BLOCK = 4096 };

// Skew that moves no vertex further than this, in units, is rounding.
#define SKEW_SHIFT 0.002
#define SKEW_COSINE 1e-4

struct writer {
    const struct model *model;
    const char *path;
    json_t *nodes, *meshes, *accessors, *views;
    size_t binary_size;
    char *text;
};

static json_int_t append(json_t *array, json_t *item) {
    json_array_append_new(array, item);
    return (json_int_t)json_array_size(array) - 1;
}

static json_t *vector_json(vec3 vector) {
    return json_pack("[fff]", vector.v[0], vector.v[1], vector.v[2]);
}

// Of `count` elements of `width` numbers, which come next in the binary chunk. Only indices have width 1.
static json_int_t add_accessor(struct writer *writer, size_t count, size_t width) {
    static const char *const types[] = {NULL, "SCALAR", "VEC2", "VEC3"};
    size_t size = count * width * sizeof(float);
    json_int_t view =
        append(writer->views, json_pack("{si sI sI si}", "buffer", 0, "byteOffset",
                                        (json_int_t)writer->binary_size, "byteLength", (json_int_t)size,
                                        "target", width == 1 ? GLTF_INDICES : GLTF_VERTICES));
    writer->binary_size += size;
    return append(writer->accessors, json_pack("{sI si sI ss}", "bufferView", view, "componentType",
                                               width == 1 ? GLTF_UNSIGNED_INT : GLTF_FLOAT, "count",
                                               (json_int_t)count, "type", types[width]));
}

static void add_mesh(struct writer *writer, const struct model_mesh *source) {
    const struct mesh *mesh = &source->mesh;
    json_int_t positions = add_accessor(writer, mesh->point_count, 3);
    const double *low = mesh->box.low.v, *high = mesh->box.high.v;
    json_object_update_new(
        json_array_get(writer->accessors, (size_t)positions),
        json_pack("{s[fff] s[fff]}", "min", low[0], low[1], -high[2], "max", high[0], high[1], -low[2]));
    json_t *attributes =
        json_pack("{sI sI}", "POSITION", positions, "NORMAL", add_accessor(writer, mesh->point_count, 3));
    if (mesh->uvs)
        json_object_set_new(attributes, "TEXCOORD_0",
                            json_integer(add_accessor(writer, mesh->point_count, 2)));
    append(writer->meshes,
           json_pack("{ss s[{so sI si}]}", "name", source->name, "primitives", "attributes", attributes,
                     "indices", add_accessor(writer, 3 * mesh->triangle_count, 1), "material", 0));
}

static json_t *node_json(const char *name, const affine *map) {
    struct trs trs = trs_from_affine(map);
    return json_pack("{ss so s[ffff] so}", "name", name, "translation", vector_json(trs.translation),
                     "rotation", trs.rotation[0], trs.rotation[1], trs.rotation[2], trs.rotation[3], "scale",
                     vector_json(trs.scale));
}

static bool has_skew(const affine *pose, const struct box *box) {
    double reach = 0, skew = affine_skew(pose);
    for (int axis = 0; axis < 3; axis++)
        reach +=
            vec3_length(affine_column(pose, axis)) * fmax(fabs(box->low.v[axis]), fabs(box->high.v[axis]));
    return skew > SKEW_COSINE || skew * reach > SKEW_SHIFT;
}

// A node cannot hold skew, but two can. A mirror stays in the node: glTF reverses the winding for it.
static json_int_t add_instance(struct writer *writer, const struct model_instance *instance) {
    const affine flip = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -1, 0}}};
    affine flipped = affine_multiply(&flip, &instance->entry->pose), pose = affine_multiply(&flipped, &flip);
    affine outer, inner = pose;
    bool skewed = has_skew(&pose, &writer->model->meshes.items[instance->mesh].mesh.box);
    if (skewed)
        affine_split_skew(&pose, &outer, &inner);
    json_t *node = node_json(instance->name, &inner);
    json_object_set_new(node, "mesh", json_integer((json_int_t)instance->mesh));
    json_int_t number = append(writer->nodes, node);
    if (!skewed)
        return number;
    json_t *parent = node_json(instance->name, &outer);
    json_object_update_new(parent,
                           json_pack("{ss+ s[I]}", "name", instance->name, " skew", "children", number));
    return append(writer->nodes, parent);
}

static json_t *describe(struct writer *writer) {
    const struct model *model = writer->model;
    for (size_t i = 0; i < model->meshes.count; i++)
        add_mesh(writer, &model->meshes.items[i]);
    json_t *children = json_array();
    for (size_t i = 0; i < model->instances.count; i++)
        append(children, json_integer(add_instance(writer, &model->instances.items[i])));
    json_int_t root =
        append(writer->nodes, json_pack("{ss so}", "name", model->placement.ship, "children", children));
    json_t *material =
        json_pack("{ss sb s{s[ffff] sf sf}}", "name", "hull", "doubleSided", true, "pbrMetallicRoughness",
                  "baseColorFactor", 0.5, 0.5, 0.5, 1.0, "metallicFactor", 0.0, "roughnessFactor", 0.625);
    return json_pack("{s{ss ss} si s[{s[I]}] so so s[o] so so s[{sI}]}", "asset", "version", "2.0",
                     "generator", "shipcap", "scene", 0, "scenes", "nodes", root, "nodes", writer->nodes,
                     "meshes", writer->meshes, "materials", material, "accessors", writer->accessors,
                     "bufferViews", writer->views, "buffers", "byteLength", (json_int_t)writer->binary_size);
}

static void write_vectors(FILE *out, float (*vectors)[3], size_t count) {
    float block[BLOCK][3];
    for (size_t start = 0; start < count; start += BLOCK) {
        size_t size = count - start < BLOCK ? count - start : BLOCK;
        memcpy(block, vectors + start, size * sizeof *block);
        for (size_t i = 0; i < size; i++)
            block[i][2] *= -1;
        fwrite(block, sizeof *block, size, out);
    }
}

// Negating Z turns a triangle over, and swapping two corners turns it back.
static void write_triangles(FILE *out, uint32_t (*triangles)[3], size_t count) {
    uint32_t block[BLOCK][3];
    for (size_t i = 0; i < count; i++) {
        memcpy(block[i % BLOCK], (const uint32_t[]){triangles[i][0], triangles[i][2], triangles[i][1]},
               sizeof *block);
        if (i % BLOCK == BLOCK - 1 || i == count - 1)
            fwrite(block, sizeof *block, i % BLOCK + 1, out);
    }
}

static bool write_file(FILE *out, void *context, struct error *error) {
    const struct writer *writer = context;
    size_t length = strlen(writer->text), padded = (length + 3) / 4 * 4;
    size_t total = GLB_HEADERS + padded + writer->binary_size;
    if (total > UINT32_MAX)
        return FAIL(error, "%s: the model is larger than GLB's limit of 4 GiB", writer->path);
    fwrite((const uint32_t[]){GLB_MAGIC, 2, (uint32_t)total, (uint32_t)padded, GLB_JSON}, sizeof(uint32_t), 5,
           out);
    fprintf(out, "%s%*s", writer->text, (int)(padded - length), "");
    fwrite((const uint32_t[]){(uint32_t)writer->binary_size, GLB_BINARY}, sizeof(uint32_t), 2, out);
    for (size_t i = 0; i < writer->model->meshes.count; i++) {
        const struct mesh *mesh = &writer->model->meshes.items[i].mesh;
        write_vectors(out, mesh->points, mesh->point_count);
        write_vectors(out, mesh->normals, mesh->point_count);
        if (mesh->uvs)
            fwrite(mesh->uvs, sizeof *mesh->uvs, mesh->point_count, out);
        write_triangles(out, mesh->triangles, mesh->triangle_count);
    }
    return !ferror(out) || FAIL(error, "%s: cannot write: %s", writer->path, strerror(errno));
}

bool model_write_glb(const struct model *model, const char *path, struct error *error) {
    struct writer writer = {model, path, json_array(), json_array(), json_array(), json_array(), 0, NULL};
    json_t *root = describe(&writer);
    writer.text = json_dumps(root, JSON_COMPACT);
    json_decref(root);
    bool done =
        writer.text ? file_replace(path, write_file, &writer, error) : FAIL(error, "%s: out of memory", path);
    free(writer.text);
    return done;
}
