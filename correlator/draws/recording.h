// The draws of one or more captures, whatever their form. Positions and constants stay in the mapped
// files until they are asked for, because most draws need no more than a look at their first position.
#ifndef SHIPCAP_DRAWS_RECORDING_H
#define SHIPCAP_DRAWS_RECORDING_H

#include "capture/shipcap_recorder.h"
#include "correlator/base/box.h"
#include "correlator/base/map.h"
#include "correlator/base/platform.h"
#include "correlator/shader/shader.h"

// In all captures together: draws and frames, and distinct geometries and shaders.
enum { MAX_RECORDS = 5000000, MAX_DISTINCT = 1000000 };

struct source {
    const char *path;
    struct mapping file;
    shipcap_capture *capture; // NULL for a text log
    shipcap_recorder *replay; // holds the capture that a trace was played into, or NULL
    double quantum;           // the most that printing may have rounded off a constant
};

struct frame {
    size_t source, first_draw, draw_count;
    bool whole; // false for text that no FRAME line starts: it may begin mid-frame, and span frames
};

// Where a draw's data is: a line of a log, or in `start` the number of a draw in a binary capture.
struct excerpt {
    size_t start, length;
};

struct draw {
    uint32_t source, geometry, shader;
    uint32_t resolves; // earlier in its frame; 0 in a log
    uint64_t target;   // equal for draws into the same surfaces and viewport; 0 in a log
    size_t line;       // where its DRAW line starts, in a log
    struct excerpt constants;
};

// What equal draws have in common: vertices and indices, wherever they lay in memory.
struct geometry {
    uint32_t source;
    uint32_t address;  // of the first such draw
    uint32_t vertices; // in the whole buffer
    uint32_t indices;
    uint64_t buffer; // equal for calls from one buffer
    struct excerpt positions;
    size_t attributes; // that this draw fetches: of equal draws, `positions` names one with the most
    bool has_first, has_box;
    bool coarse;    // its positions are packed into fewer bits than a float has
    float first[3]; // one of its positions
    struct box box;
};

struct shader {
    uint64_t hash;
    bool from_log; // a log and a binary capture never share a shader: they show different things of it
};

struct recording {
    struct pool *pool;
    LIST(struct source) sources;
    LIST(struct frame) frames;
    LIST(struct draw) draws;
    LIST(struct geometry) geometries;
    LIST(struct shader) shaders;
    struct map geometry_numbers, shader_numbers;
    struct shader_cache *microcode;
    // Like ferror: the first malformed number that a later look at a log met. Check it before printing.
    struct error fault;
};

// Whether the file is a capture of any form.
bool recording_detect(const struct mapping *file);
// Each path is told by its content; "-" is standard input. Close the recording even if this fails.
bool recording_open(struct recording *recording, const char *const *paths, size_t count, struct error *error);
void recording_close(struct recording *recording);
bool recording_check(const struct recording *recording, struct error *error);

size_t frame_of_draw(const struct recording *recording, size_t draw);

// c[first] .. c[first + count - 1]; NaN where the capture does not have them.
void draw_constants(struct recording *recording, size_t draw, size_t first, size_t count, float (*out)[4]);
// What the microcode does with the position. Only for a draw of a binary capture.
void draw_position_use(struct recording *recording, size_t draw, struct position_use *use);
size_t draw_constant_count(const struct recording *recording, size_t draw);

struct points {
    float (*items)[3];
    size_t count, capacity;
    bool whole; // every vertex that the draw uses, where a log has only the start of the buffer
};

// Replaces the contents of `points` with the geometry's finite positions.
void geometry_points(struct recording *recording, size_t geometry, struct pool *pool, struct points *points);
// Around those positions.
const struct box *geometry_box(struct recording *recording, size_t geometry);

// NONE if the recording lacks it.
size_t recording_find_shader(const struct recording *recording, struct shader shader);

// For the readers of each form.
// Whether the recording is within its limits, with `records` more draws and frames.
bool recording_has_room(const struct recording *recording, size_t source, size_t records,
                        struct error *error);
uint32_t recording_add_shader(struct recording *recording, struct shader shader);
uint32_t recording_add_geometry(struct recording *recording, uint64_t key, const struct geometry *geometry);

#endif
