// OBJ text. Assimp's OBJ importer (5.2) gives a vertex once for each corner of a face, drops those that no
// face uses, skips `v` lines that are indented or follow a byte-order mark, and first fills a 16 MiB buffer,
// which takes longer than all the rest of a correlation. So the positions go to its OFF importer, which gives
// them as stored, and the faces are read here.
#ifndef SHIPCAP_SHIP_OBJ_H
#define SHIPCAP_SHIP_OBJ_H

#include "correlator/base/platform.h"
#include "correlator/ship/ship.h"

// A file that is read line by line. The caller unmaps `file`.
struct obj_text {
    const char *path;
    struct mapping file;
    size_t offset, line;
    char line_end;
};

// What is left of a line.
struct obj_line {
    const char *at, *end;
};

bool obj_open(const char *path, struct obj_text *text, struct error *error);
bool obj_next_line(struct obj_text *text, struct obj_line *line);

static inline bool obj_is_blank(char c) {
    return c == ' ' || c == '\t';
}

// Skips blanks. False at the end of the line, and at a comment.
static inline bool obj_next_word(struct obj_line *line) {
    while (line->at < line->end && obj_is_blank(*line->at))
        line->at++;
    return line->at < line->end && *line->at != '#';
}

// Moves past the line's first word if it is this one, and more follows.
static inline bool obj_take_keyword(struct obj_line *line, const char *keyword) {
    const char *at = line->at;
    for (; *keyword && at < line->end && *at == *keyword; keyword++)
        at++;
    bool found = !*keyword && at < line->end && obj_is_blank(*at);
    line->at = found ? at : line->at;
    return found;
}

// Positions, one a line.
struct obj_lines {
    char *text;
    size_t size, capacity;
    size_t vertex_count;
};

// Appends the file's lines. Each position is three well-formed numbers, so Assimp cannot refuse it.
bool obj_take_lines(struct pool *pool, const char *path, struct obj_lines *lines, struct error *error);
// The positions as an OFF file.
const char *obj_as_off(struct pool *pool, const struct obj_lines *lines);

// For a mesh that holds the file's positions. Normals and texture coordinates count if every corner has them.
bool obj_read_faces(struct pool *pool, const char *path, struct mesh *mesh, struct error *error);

#endif
