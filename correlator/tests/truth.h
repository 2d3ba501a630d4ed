// The test title's own truth, for holding a program's answer against it.
#ifndef SHIPCAP_TESTS_TRUTH_H
#define SHIPCAP_TESTS_TRUTH_H

#include "correlator/table/table.h"
#include "correlator/tests/harness.h"

// What a real Xenia wrote when F10 was pressed in the test title.
#define DEMO_CAPTURE "data/demo/capture.shipcap"

// The first block of a table that is given as text.
struct placement parse_placement(const char *text);
struct placement title_truth(void);
// The same instances, each within 0.01 units and 1e-5 in the basis.
void assert_same_instances(const struct placement *got, const struct placement *wanted);
// The run succeeded, and printed the title's truth.
void assert_prints_truth(struct run run);

#endif
