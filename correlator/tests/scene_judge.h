// Runs `shipcap correlate --json` on a scene, and holds the answer against the truth.
//
// SHIPCAP_SEEDS="FIRST COUNT" widens the seeds that seeded tests run. SHIPCAP_KEEP=FOLDER keeps the files
// of each scene that gets a worse verdict than its test allows.
#ifndef SHIPCAP_TESTS_SCENE_JUDGE_H
#define SHIPCAP_TESTS_SCENE_JUDGE_H

#include <jansson.h>

#include "correlator/tests/harness.h"
#include "correlator/tests/scene.h"

enum verdict {
    VERDICT_RIGHT,      // every instance that was drawn, nothing else, and the other parts listed as missing
    VERDICT_INCOMPLETE, // nothing false, but something left out or refused
    VERDICT_WRONG,
};

struct trial {
    const char *name; // for messages and kept files
    struct scene *scene;
    enum scene_form form;
    enum verdict worst_allowed;
    const char *ref;    // for --ref
    const char *option; // one more argument
    bool by_meshes;     // --meshes in place of the ship file

    // What trial_run leaves.
    struct run run;
    enum verdict verdict;
    json_t *block; // NULL after a refusal; good until the next trial_run or trial_end
};

// Seeded tests loop over trial_count(usual seeds) numbers: each seed as text, then as binary.
size_t trial_count(size_t usual_seeds);
// A trial of an empty scene for one of those numbers.
struct trial trial_begin(const char *name, size_t number);
// Fails the test if the verdict is worse than allowed.
void trial_run(struct trial *trial);
void trial_end(struct trial *trial);

// The first entry with this name, or NULL.
json_t *trial_entry(const struct trial *trial, const char *name);
mat4 entry_pose(const json_t *entry);
// 0 if `object` has no such key.
long long json_count(const json_t *object, const char *key);

#endif
