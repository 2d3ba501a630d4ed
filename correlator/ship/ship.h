// A ship file: the parts of one class of ship, and their meshes. Everything lives in the caller's pool.
#ifndef SHIPCAP_SHIP_SHIP_H
#define SHIPCAP_SHIP_SHIP_H

#include <stdint.h>

#include "correlator/base/box.h"
#include "correlator/base/map.h"
#include "correlator/base/message.h"
#include "correlator/base/pool.h"

enum { MAX_PARTS = 10000, MAX_LEVELS = 32 };

// In the game's own coordinates, vertices as stored. For a front face, (b - a) x (c - a) points outward.
struct mesh {
    float (*points)[3];       // finite; a position may repeat
    size_t point_count;       // the file's own count, except for FBX, which Assimp gives corner by corner
    uint32_t (*triangles)[3]; // none until ship_load_triangles
    size_t triangle_count;
    struct box box;
    float (*normals)[3]; // for each point, of any length; or NULL
    float (*uvs)[2];     // for each point, with v running down the image as in Direct3D and glTF; or NULL
};

// One level of detail: a count, a mesh or both.
struct level {
    size_t vertices;       // the vertex buffer's count as the file states it, or 0
    const char *path;      // of the mesh file, ready to open, or NULL
    size_t offset, stride; // in bytes: its positions in the stage, if the stride is not 0
    bool captured;         // the mesh is a capture's, and not the ship file's
    struct mesh mesh;      // empty until ship_load_meshes
    size_t line;
};

struct part {
    const char *name;          // UTF-8 with no control character
    LIST(struct level) levels; // most detailed first; empty for a twin, and for a part that is only a name
    size_t geometry;           // the part whose levels it uses: itself, unless it is a twin of another
    size_t count;              // instances, or 0 if the file does not say
    bool articulated;
    size_t line;
};

struct rig_node {
    const char *name;
    size_t parent, part, mount; // a node of this rig, a part and a rig; each may be NONE
    double channels[9];         // TX TY TZ RY RX RZ SX SY SZ
    size_t line;
};

struct rig {
    const char *name;
    LIST(struct rig_node) nodes;
    index_list order; // parents first
    size_t line;
};

struct ship {
    const char *path; // of the ship file, or of the folder that stands in for one
    const char *id;
    const char *title, *stage; // or NULL
    size_t reference;
    LIST(struct part) parts; // none only in a starting file; twins are in order from port to starboard
    struct map part_numbers; // by name_key; only for a ship that was read from a file
    LIST(struct rig) rigs;   // the first is the root
};

// `name` is a ship file, or the id of one that comes with the program. Reads no mesh.
bool ship_open(struct pool *pool, const char *name, struct ship *ship, struct error *error);
// The file of a ship that comes with the program, or NULL.
const char *ship_bundled_path(struct pool *pool, const char *id);
text_list ship_bundled_ids(struct pool *pool);
// Takes the `ID_*` mesh files in `folder` as parts, `_m` and `_l` as their levels, and identical meshes as
// twins. Reads the meshes.
bool ship_from_meshes(struct pool *pool, const char *id, const char *folder, struct ship *ship,
                      struct error *error);
// Reads the points of the meshes that are not yet in memory, on every core.
bool ship_load_meshes(struct pool *pool, struct ship *ship, struct error *error);
// The same, and their faces, which take several times as long and which matching does not need. Also reads
// normals and texture coordinates, and adds a copy of a point for each further set of them that it has.
bool ship_load_triangles(struct pool *pool, struct ship *ship, struct error *error);

// The part of this name, with or without the ship's prefix (`e106_bdy_04`, `bdy_04`), or NONE.
size_t ship_find_part(const struct ship *ship, const char *name);
// The same, or else the one part whose name contains `text`. The error lists what would fit.
bool ship_choose_part(const struct ship *ship, const char *text, size_t *part, struct error *error);
struct document;
struct node;
// Leaves `part` alone if the map lacks `key`.
bool ship_get_part(const struct document *document, const struct node *map, const char *key,
                   const struct ship *ship, size_t *part);
// How many parts use the levels of `geometry`: 1, or more for twins.
size_t ship_twin_count(const struct ship *ship, size_t geometry);

#endif
