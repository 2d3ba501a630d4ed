// Two placements of one ship, side by side: which instance is which, and how their frames relate.
#ifndef SHIPCAP_TABLE_PAIRING_H
#define SHIPCAP_TABLE_PAIRING_H

#include "correlator/table/table.h"

// How two entries in one frame differ, in what both of them state. A part that turns is compared by its
// pivot, axis and scale, and one that slides by the distance from its track.
struct entry_gap {
    double translation, basis;
    bool mirror;
};

struct entry_gap entry_gap(const struct entry *a, const struct entry *b);
bool entry_gap_within(struct entry_gap gap, struct tolerance tolerance);
static inline struct entry_gap entry_gap_widest(struct entry_gap a, struct entry_gap b) {
    return (struct entry_gap){fmax(a.translation, b.translation), fmax(a.basis, b.basis),
                              a.mirror || b.mirror};
}

// 1 if mirrored, -1 if not, 0 if the entry does not say.
int entry_mirror(const struct entry *entry);

// One part's entries on each side.
struct part_entries {
    index_list first, second;
};

typedef LIST(struct part_entries) part_list;

// Names match with or without the ship's prefix. Parts come in order of appearance.
part_list placements_group(struct pool *pool, const struct placement *first, const struct placement *second);

struct pair {
    size_t first, second; // entries; one is NONE for an instance that is left over
    struct entry_gap gap;
    bool agrees;
};

typedef LIST(struct pair) pair_list;

// Pairs one part's instances so that as many as possible agree, and then so that they lie closest.
pair_list placements_pair(struct pool *pool, const struct placement *first, const struct placement *second,
                          const struct part_entries *part, struct tolerance tolerance);

enum link_kind { LINK_NONE, LINK_AMBIGUOUS, LINK_FOUND };

struct link {
    enum link_kind kind;
    affine change;      // from the second's frame to the first's
    const char *anchor; // the part that gave it, or NULL if the frames are the same
    size_t support;     // instances that then agree
};

// Relates the frames through the shared instance that makes the most others agree.
struct link placements_link(const struct placement *first, const struct placement *second,
                            struct tolerance tolerance);
// The same, even if both name one reference. Entries with no basis may relate the frames too, with the
// rotation of `turn`.
struct link placements_link_by_vote(const struct placement *first, const struct placement *second,
                                    const affine *turn, struct tolerance tolerance);

// The diagonal of the box around the origins of both.
double placements_extent(const struct placement *a, const struct placement *b);

#endif
