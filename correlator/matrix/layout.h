// Where in the constants a shader keeps its matrix, and the search for that place.
#ifndef SHIPCAP_MATRIX_LAYOUT_H
#define SHIPCAP_MATRIX_LAYOUT_H

#include "correlator/draws/recording.h"

struct layout {
    size_t first; // register
    bool columns; // each register is a column; there are always four
    bool has_w;   // false: only the rows x, y and z are to be seen
    // Another block holds the same projection, so this may be the last frame's matrix: such draws are
    // related only to others like them.
    bool second_camera;
};

// Clip rows x, y, z and w, as functions of the local position.
struct clip {
    double rows[4][4];
    bool has_w;
};

static inline size_t layout_register_count(const struct layout *layout) {
    return layout->columns || layout->has_w ? 4 : 3;
}

// `registers` starts at the layout's first.
struct clip layout_read(const struct layout *layout, const float (*registers)[4]);
// Such as "c0..c3, rows".
const char *layout_describe(struct pool *pool, const struct layout *layout);
// The reverse. "c12" means four rows; "c12..c14", three; "columns" may follow after a comma.
bool layout_parse(const char *text, struct layout *layout);

// Judges every block of registers by some draws of one shader. `fallback`, if not NULL, is what another
// shader uses. Returns NULL, or why no block will do.
const char *layout_search(struct recording *recording, const index_list *draws, const struct layout *fallback,
                          struct layout *layout);

// For a layout that the user names: NULL, or why it would put every part in one place.
const char *layout_check(struct recording *recording, const index_list *draws, const struct layout *layout);

// Rows x, y and `third` as an affine map.
affine clip_map(const struct clip *clip, int third);
bool clip_is_perspective(const struct clip *clip);

#endif
