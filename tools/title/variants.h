// The ways in which the title can take a vertex to clip space. All draw the same ship in the same place.
#ifndef SHIPCAP_TITLE_VARIANTS_H
#define SHIPCAP_TITLE_VARIANTS_H

#include "tools/title/constants.h"
#include "tools/title/scene.h"
#include "tools/title/vertices.h"

#include <stdio.h>

// The boolean constant that a technique's branch reads.
enum { BRANCH_BOOLEAN = 37 };

typedef struct {
    Encoding encoding;
    // Exports the position from r1, and leaves r1 in part space. r5 and r6 are free.
    const char *source;
    // Makes the constants that the source reads, from register `first` on, and c0..c3 then hold a decoy.
    // NULL if it reads c0..c3.
    Constants (*constants)(const Draw *draw, Bounds bounds);
    uint32_t first;
    bool (*branch)(const Draw *draw); // or NULL
    Constants defined;                // stored with the shader, and loaded into the last registers
} Technique;

typedef struct {
    const char *name, *summary;
    const Technique *usual;
    const Technique *bridge; // NULL: the usual one
    const Technique *sparks; // NULL: there are none
} Variant;

const Variant *variant_default(void);
// NULL if there is none of that name.
const Variant *variant_find(const char *name);
void variants_print(FILE *stream);

// What goes in c0..c3.
Matrix technique_first_matrix(const Technique *technique, const Draw *draw);

#endif
