#include "tools/title/outputs.h"

#include "tools/title/powerpc.h"
#include "tools/title/xex.h"

#include <errno.h>
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *path;
    char temporary[PATH_MAX + 32];
    FILE *stream;
} Output;

static void output_open(Output *output, const char *path) {
    // Renaming over a device or a pipe would replace it.
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        title_fail("%s: not a regular file", path);
    output->path = path;
    snprintf(output->temporary, sizeof output->temporary, "%s.%ld.tmp", path, (long)getpid());
    output->stream = fopen(output->temporary, "wbx");
    if (!output->stream)
        title_fail("%s: %s", path, strerror(errno));
}

static void output_close(Output *output) {
    bool failed = ferror(output->stream);
    if (fclose(output->stream) == 0 && !failed && rename(output->temporary, output->path) == 0)
        return;
    int cause = errno;
    remove(output->temporary);
    title_fail("%s: %s", output->path, strerror(cause));
}

void output_xex(const char *path, const Variant *variant) {
    Output output;
    output_open(&output, path);
    Rendering rendering;
    render_loop(&rendering, variant);
    Blob code = powerpc_program(&rendering), file = xex_file(&code, &rendering.data);
    fwrite(file.bytes, 1, file.size, output.stream);
    free(file.bytes);
    free(code.bytes);
    free(rendering.data.bytes);
    output_close(&output);
}

// Adding zero turns -0 into 0.
static double rounded(double value, double scale) {
    return round(value * scale) / scale + 0.0;
}

static json_t *json_triple(double x, double y, double z) {
    return json_pack("[fff]", rounded(x, 1e9), rounded(y, 1e9), rounded(z, 1e9));
}

// The turrets are fixed, so that one table is true of every frame.
static json_t *json_instance(const Instance *instance) {
    Matrix placement = ship_placement(instance);
    Vector origin = matrix_origin(placement);
    json_t *rows[3];
    for (int i = 0; i < 3; i++)
        rows[i] = json_triple(placement.m[i][0], placement.m[i][1], placement.m[i][2]);
    return json_pack("{ss so s[ooo] sb sb}", "name", instance->name, "translation",
                     json_triple(origin.x, origin.y, origin.z), "basis", rows[0], rows[1], rows[2],
                     "mirrored", matrix_determinant(placement) < 0, "articulated", false);
}

void output_truth(const char *path, const Variant *variant) {
    Ship ship = ship_assemble();
    json_t *parts = json_array(), *missing = variant->bridge ? json_array() : NULL;
    for (const Instance *instance = ship.instances; instance < ship.instances + SHIP_INSTANCE_COUNT;
         instance++)
        if (variant->bridge && instance->mesh == BRG_01)
            json_array_append_new(missing, json_string(instance->name));
        else
            json_array_append_new(parts, json_instance(instance));
    bool whole = json_array_size(parts) + json_array_size(missing) == SHIP_INSTANCE_COUNT;
    json_t *table = json_pack("[{ss ss so so*}]", "ship", SHIP_ID, "reference", ship.instances[0].name,
                              "parts", parts, "missing", missing);
    char *text = json_dumps(table, JSON_INDENT(2) | JSON_REAL_PRECISION(13));
    json_decref(table);
    if (!whole || !text)
        title_fail("out of memory");
    Output output;
    output_open(&output, path);
    fprintf(output.stream, "%s\n", text);
    free(text);
    output_close(&output);
}

static void print_vector(FILE *stream, const char *keyword, Vector v) {
    fprintf(stream, "%s %.8g %.8g %.8g\n", keyword, rounded(v.x, 1e4), rounded(v.y, 1e4), rounded(v.z, 1e4));
}

// A facet's triangles follow each other, and all start at its first vertex.
static void print_obj(FILE *stream, const Mesh *mesh) {
    fputs("# Written by shipcap-title --meshes. Left-handed, +Y up, +Z forward; clockwise from outside.\n",
          stream);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        print_vector(stream, "v", mesh->vertices[i].position);
    int facet = 0;
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        const uint16_t *corners = &mesh->indices[i];
        if (i == 0 || corners[0] != corners[-3]) {
            print_vector(stream, "vn", mesh->vertices[corners[0]].normal);
            facet++;
        }
        fprintf(stream, "f %d//%d %d//%d %d//%d\n", corners[0] + 1, facet, corners[1] + 1, facet,
                corners[2] + 1, facet);
    }
}

static void output_mesh(const char *folder, ShipMesh which, Level level) {
    static const char *const SUFFIXES[LEVEL_COUNT] = {"", "_m", "_l"};
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s%s.obj", folder, ship_mesh_name(which), SUFFIXES[level]) >=
        PATH_MAX)
        title_fail("%s: %s", folder, strerror(ENAMETOOLONG));
    Output output;
    output_open(&output, path);
    Mesh mesh = ship_mesh(which, level);
    print_obj(output.stream, &mesh);
    mesh_free(&mesh);
    output_close(&output);
}

void output_meshes(const char *folder) {
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        title_fail("%s: %s", folder, strerror(errno));
    for (ShipMesh mesh = 0; mesh < SHIP_MESH_COUNT; mesh++)
        for (Level level = 0; level < LEVEL_COUNT; level++)
            output_mesh(folder, mesh, level);
}
