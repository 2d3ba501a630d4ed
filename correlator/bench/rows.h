// What the benchmark times.
#ifndef SHIPCAP_BENCH_ROWS_H
#define SHIPCAP_BENCH_ROWS_H

#include "correlator/tests/scene.h"

struct input {
    const char *name;
    void (*build)(struct scene *scene);
    // Writes further files, and returns whether it could; or NULL.
    bool (*furnish)(struct pool *pool, const char *folder);
};

enum { ROW_WORDS = 10 };

// Each row is timed on the input's text log, and on its binary capture; a row with no CAPTURE, once.
struct row {
    const struct input *input;
    // After the program's name. CAPTURE and SHIP stand for the input's files, and a word that starts with
    // FOLDER/ for a path beside them.
    const char *words[ROW_WORDS];
    bool has_baseline;
    const char *name; // if not the command's
};

// Ends in a row of zeros. Rows that follow each other with one input share its files.
extern const struct row rows[];

#endif
