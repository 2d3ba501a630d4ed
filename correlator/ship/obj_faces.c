#include <stdlib.h>
#include <string.h>

#include "correlator/ship/corners.h"
#include "correlator/ship/mesh_shape.h"
#include "correlator/ship/obj.h"

enum { MAX_CORNERS = 2000, MAX_NUMBER = 64 };
enum kind { POINT, UV, NORMAL, KINDS };

struct triple {
    float v[3];
};

struct reader {
    struct pool *pool;
    size_t counts[KINDS];              // of the lines so far
    LIST(struct triple) values[KINDS]; // none for points
    bool lacks[KINDS];                 // at some corner
    LIST(struct corner) face;
    struct corners corners;
};

// Missing numbers are 0. A malformed one costs the mesh this kind of value, and no more.
static void read_values(struct reader *reader, enum kind kind, struct obj_line line) {
    struct triple values = {{0}};
    for (int i = 0; i < 3 && obj_next_word(&line); i++) {
        char text[MAX_NUMBER], *end;
        size_t size = 0;
        for (; line.at < line.end && !obj_is_blank(*line.at) && size < MAX_NUMBER - 1; line.at++)
            text[size++] = (char)(*line.at == ',' ? '.' : *line.at);
        text[size] = '\0';
        values.v[i] = strtof(text, &end);
        reader->lacks[kind] |= *end || !isfinite(values.v[i]);
    }
    LIST_ADD(reader->pool, reader->values[kind], values);
    reader->counts[kind]++;
}

// Indices count from 1, or back from the latest line. NONE if there is none below `limit`.
static size_t read_index(struct obj_line *line, size_t so_far, size_t limit) {
    bool back = line->at < line->end && *line->at == '-';
    line->at += back || (line->at < line->end && *line->at == '+');
    size_t number = 0;
    for (; line->at < line->end && *line->at >= '0' && *line->at <= '9'; line->at++)
        number = number > limit ? number : number * 10 + (size_t)(*line->at - '0');
    size_t index = back ? so_far - number : number - 1;
    return number && index < limit ? index : NONE;
}

static bool read_corner(struct reader *reader, struct obj_line *line) {
    size_t point = read_index(line, reader->counts[POINT], reader->corners.source->point_count);
    struct corner corner = {.point = (uint32_t)point};
    for (enum kind kind = UV; kind < KINDS; kind++) {
        size_t index = NONE;
        if (line->at < line->end && *line->at == '/') {
            line->at++;
            index = read_index(line, reader->counts[kind], reader->counts[kind]);
        }
        if (index == NONE || !reader->values[kind].items) {
            reader->lacks[kind] = true;
            continue;
        }
        const float *values = reader->values[kind].items[index].v;
        if (kind == NORMAL)
            memcpy(corner.normal, values, sizeof corner.normal);
        else
            memcpy(corner.uv, (const float[]){values[0], 1 - values[1]}, sizeof corner.uv);
    }
    LIST_ADD(reader->pool, reader->face, corner);
    return point != NONE && (line->at == line->end || obj_is_blank(*line->at) || strchr("#\\", *line->at));
}

// Positive if the three turn about `up` as the face does.
static double turn(const struct reader *reader, vec3 up, size_t a, size_t b, size_t c) {
    const struct corner *face = reader->face.items;
    const uint32_t points[3] = {face[a].point, face[b].point, face[c].point};
    return vec3_dot(triangle_normal(reader->corners.source, points), up);
}

static bool is_ear(const struct reader *reader, vec3 up, size_t tip) {
    size_t count = reader->face.count, before = (tip + count - 1) % count, after = (tip + 1) % count;
    bool ear = turn(reader, up, before, tip, after) > 0;
    for (size_t i = (after + 1) % count; ear && i != before; i = (i + 1) % count)
        ear = turn(reader, up, before, tip, i) <= 0 || turn(reader, up, tip, after, i) <= 0 ||
              turn(reader, up, after, before, i) < 0;
    return ear;
}

// By ear clipping (Meisters, "Polygons have ears", 1975). A face that crosses itself ends as a fan.
static void cut_face(struct reader *reader) {
    struct corner *face = reader->face.items;
    vec3 up = {{0}};
    for (size_t i = 2; reader->face.count > 3 && i < reader->face.count; i++)
        up = vec3_add(up,
                      triangle_normal(reader->corners.source,
                                      (const uint32_t[]){face[0].point, face[i - 1].point, face[i].point}));
    for (size_t tip = 1, misses = 0; reader->face.count >= 3;) {
        size_t count = reader->face.count;
        if (count > 3 && misses < count && !is_ear(reader, up, tip)) {
            misses++;
            tip = (tip + 1) % count;
            continue;
        }
        misses = misses < count ? 0 : misses;
        for (size_t i = 0; i < 3; i++)
            corners_add(&reader->corners, &face[(tip + count - 1 + i) % count]);
        memmove(face + tip, face + tip + 1, (--reader->face.count - tip) * sizeof *face);
        tip %= reader->face.count;
    }
    reader->face.count = 0;
}

static bool read_face(struct reader *reader, struct obj_text *text, struct obj_line line,
                      struct error *error) {
    while (obj_next_word(&line)) {
        if (*line.at == '\\') {
            if (!obj_next_line(text, &line))
                break;
        } else if (!read_corner(reader, &line)) {
            return FAIL(error, "%s:%zu: a face names a vertex that the file does not have", text->path,
                        text->line);
        } else if (reader->face.count > MAX_CORNERS) {
            return FAIL(error, "%s:%zu: a face has more than the limit of %d corners", text->path, text->line,
                        MAX_CORNERS);
        }
    }
    cut_face(reader);
    return true;
}

bool obj_read_faces(struct pool *pool, const char *path, struct mesh *mesh, struct error *error) {
    struct reader reader = {.pool = pool_create(), .corners = corners_begin(pool, mesh)};
    struct obj_text text;
    bool ok = obj_open(path, &text, error);
    for (struct obj_line line; ok && obj_next_line(&text, &line);) {
        if (obj_take_keyword(&line, "f"))
            ok = read_face(&reader, &text, line, error);
        else if (obj_take_keyword(&line, "v"))
            reader.counts[POINT]++;
        else if (obj_take_keyword(&line, "vt"))
            read_values(&reader, UV, line);
        else if (obj_take_keyword(&line, "vn"))
            read_values(&reader, NORMAL, line);
    }
    bool faces = reader.corners.indices.count;
    if (ok)
        *mesh = corners_finish(&reader.corners, faces && !reader.lacks[NORMAL], faces && !reader.lacks[UV]);
    file_unmap(&text.file);
    pool_destroy(reader.pool);
    return ok;
}
