// Placements, and the tables that store them. Everything lives in the caller's pool.
#ifndef SHIPCAP_TABLE_TABLE_H
#define SHIPCAP_TABLE_TABLE_H

#include "correlator/base/affine.h"
#include "correlator/base/message.h"
#include "correlator/base/pool.h"

struct node;

enum { MAX_INSTANCES = 2000 }; // of one part in a block that is read: pairing them takes cubic time

// Written as `evidence: {validated: vertices, observations: 4, spread: 0.0003}`; what is zero or NULL
// is left out, except the spread of observed entries.
struct evidence {
    const char *validated; // "vertices", "positions", "published", ...
    size_t observations;   // independent ones
    double spread;         // the largest distance of an observation from the entry, in units
    size_t outliers;       // observations that disagreed and were left out
};

// One instance of a part.
struct entry {
    const char *name;
    affine pose; // from the part's mesh to the reference's frame; the basis is the identity if !has_basis
    bool has_basis;
    bool articulated;
    bool has_pivot, has_axis, has_slide;
    vec3 pivot, axis, slide; // in the reference's frame; axis and slide are unit directions
    struct evidence evidence;
    size_t line;               // in the table it came from, or 0
    const struct node *origin; // the same, or NULL: its `note`, `comment` and `x-` keys are written back
    int stated_mirror;         // without a basis: 1 for `mirrored: true`, -1 for `false`, 0 if unsaid
    size_t instances;          // of the part, by the ship file, or 0; not written, but it guides baking
};

// A part that was drawn, with an instance that the evidence does not place.
struct doubt {
    const char *name;
    const char *reason;
    const struct node *origin;
};

// One `- ship:` block.
struct placement {
    const char *ship;
    const char *reference; // NULL: a frame of the writer's own
    const char *source;    // free text on where the numbers come from, or NULL
    size_t ships_seen;     // the most ships of the class in one view, or 0
    LIST(struct entry) entries;
    text_list missing;            // parts with no entry
    LIST(struct doubt) undecided; // written as a list of {name, reason}
    size_t line;
    const struct node *origin;
};

struct table {
    const char *path;
    LIST(struct placement) placements;
};

// How far two entries may lie apart and still be the same placement.
struct tolerance {
    double translation, basis;
};
#define TOLERANCE_DEFAULT ((struct tolerance){1.0, 0.02})

// YAML or JSON. An empty file is an empty table.
bool table_read(struct pool *pool, const char *path, struct table *table, struct error *error);
struct document;
bool table_from_document(const struct document *document, struct table *table);
// NULL if the ship is not in the table.
const struct placement *table_find(const struct table *table, const char *ship);

// The same, failing with STATUS_UNDECIDED.
const struct placement *table_need(const struct table *table, const char *ship, struct error *error);
bool placement_from_table(struct pool *pool, const char *path, const char *ship, struct placement *placement,
                          struct error *error);

// With entries of its own.
struct placement placement_copy(struct pool *pool, const struct placement *placement);
bool placement_is_reference(const struct placement *placement, const char *name);

// One block that can be appended to a table as it is.
void placement_write_yaml(FILE *out, const struct placement *placement);
// A whole table.
void placements_write_json(FILE *out, const struct placement *placements, size_t count);

// Moves every entry, with its pivot and directions, by `change` (applied on the left).
void placement_transform(struct placement *placement, const affine *change);
void entry_transform(struct entry *entry, const affine *change);

// Merges the placement into the table at `path`, which is created if need be, and says on standard error
// what changed. The rest of the file stays byte for byte. A conflict is refused unless `replace` is set.
bool table_bake(const char *path, const struct placement *placement, bool replace, struct error *error);

#endif
