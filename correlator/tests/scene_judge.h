// Runs `shipcap correlate --json` on a scene, and holds the answer against the truth.
//
// SHIPCAP_SEEDS="FIRST COUNT" widens the seeds that seeded tests run. SHIPCAP_KEEP=FOLDER keeps the
// scenes' files there.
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

// Defines a test that runs for each seed in both forms, on a `trial` whose `scene` is still empty.
#define SEEDED_TEST(name)                                              \
    static void play_##name(struct trial *trial, struct scene *scene); \
    START_TEST(name) {                                                 \
        struct trial trial = trial_begin(#name, (size_t)_i);           \
        play_##name(&trial, trial.scene);                              \
        trial_end(&trial);                                             \
    }                                                                  \
    END_TEST                                                           \
    static void play_##name(struct trial *trial, struct scene *scene)

// Returns the exit status for main.
int seeded_tests_run(const char *name, const TTest *const tests[], size_t count, size_t usual_seeds);

size_t trial_seed_count(size_t usual);
struct trial trial_begin(const char *name, size_t number);
// A path in the folder of the trial's files.
const char *trial_path(const struct trial *trial, const char *name);
// For tests that run other commands than trial_run does.
struct scene_files trial_write(const struct trial *trial);
// Fails the test if the verdict is worse than allowed.
void trial_run(struct trial *trial);
// Allows an incomplete answer, provided that its messages contain `words`.
void trial_run_doubtful(struct trial *trial, const char *words);
void trial_end(struct trial *trial);

// The first entry with this name, or NULL.
json_t *trial_entry(const struct trial *trial, const char *name);
// A count among that entry's evidence.
long long trial_evidence(const struct trial *trial, const char *name, const char *key);
mat4 entry_pose(const json_t *entry);
// 0 if `object` has no such key.
long long json_count(const json_t *object, const char *key);

#endif
