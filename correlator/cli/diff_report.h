// What `diff` prints.
#ifndef SHIPCAP_CLI_DIFF_REPORT_H
#define SHIPCAP_CLI_DIFF_REPORT_H

#include "correlator/cli/cli.h"
#include "correlator/diff/diagnose.h"

// For one ship.
struct outcome {
    struct comparison comparison;
    struct diagnosis diagnosis;
    bool passed;
};
typedef LIST(struct outcome) outcome_list;

// Coloured on a terminal, unless $NO_COLOR is set.
void outcomes_print(struct pool *pool, const outcome_list *outcomes, FILE *out);
void outcomes_write_json(const outcome_list *outcomes, FILE *out);

#endif
