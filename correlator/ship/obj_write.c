#include "correlator/ship/obj_write.h"

#include "capture/number_text.h"

enum { LINE_BYTES = 10 * (SHIPCAP_NUMBER_TEXT_MAX + 1) };

static void write_line(FILE *out, const char *line, char *end) {
    *end++ = '\n';
    fwrite(line, 1, (size_t)(end - line), out);
}

static void write_numbers(FILE *out, const char *keyword, const float *numbers, int count) {
    char line[LINE_BYTES], *at = shipcap_put_text(line, keyword);
    for (int i = 0; i < count; i++)
        at = shipcap_put_float(shipcap_put_text(at, " "), numbers[i]);
    write_line(out, line, at);
}

static void write_face(FILE *out, const struct mesh *mesh, const uint32_t corners[3]) {
    char line[LINE_BYTES], *at = shipcap_put_text(line, "f");
    for (int i = 0; i < 3; i++) {
        uint64_t number = (uint64_t)corners[i] + 1;
        at = shipcap_put_unsigned(shipcap_put_text(at, " "), number);
        if (mesh->uvs)
            at = shipcap_put_unsigned(shipcap_put_text(at, "/"), number);
        if (mesh->normals)
            at = shipcap_put_unsigned(shipcap_put_text(at, mesh->uvs ? "/" : "//"), number);
    }
    write_line(out, line, at);
}

bool mesh_write_obj(FILE *out, const struct mesh *mesh) {
    for (size_t i = 0; i < mesh->point_count; i++)
        write_numbers(out, "v", mesh->points[i], 3);
    for (size_t i = 0; mesh->uvs && i < mesh->point_count; i++) // OBJ's v runs up the image
        write_numbers(out, "vt", (const float[]){mesh->uvs[i][0], 1 - mesh->uvs[i][1]}, 2);
    for (size_t i = 0; mesh->normals && i < mesh->point_count; i++)
        write_numbers(out, "vn", mesh->normals[i], 3);
    for (size_t i = 0; i < mesh->triangle_count; i++)
        write_face(out, mesh, mesh->triangles[i]);
    return !ferror(out);
}
