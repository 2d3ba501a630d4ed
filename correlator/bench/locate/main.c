// Times `locate` on synthetic containers in which nothing is planted, and holds its estimate of chance
// against them.
#include "correlator/locate/locate.h"
#include "correlator/tests/stage_filler.h"

enum { LARGE = 100000000, SMALL = 1000000, TRIALS = 40 };

static const char *const filler_names[FILLER_COUNT] = {"uniform", "vertices", "round",    "clustered",
                                                       "bits",    "zeros",    "one value"};

struct trial {
    double seconds, chance;
    size_t crowded;
};

static struct trial run_trial(const struct placement *placement, enum filler kind, size_t size, uint64_t seed,
                              double tolerance) {
    struct pool *pool = pool_create();
    struct stage stage = {.bytes = filler_make(pool, kind, size, seed).bytes, .size = size};
    LIST_ADD(pool, stage.resources, (struct resource){"XBG7", "e_rou_e106", 0, size / 10});
    struct location location;
    struct error error;
    double start = clock_seconds();
    bool done = locate(pool, &stage, placement, tolerance, &location, &error);
    struct trial trial = {done ? clock_seconds() - start : NAN, 1, location.crowded};
    for (size_t i = 0; i < location.patterns.count; i++)
        trial.chance = fmin(trial.chance, location.patterns.items[i].chance);
    pool_destroy(pool);
    return trial;
}

int main(void) {
    struct pool *pool = pool_create();
    struct placement placement;
    struct error error;
    if (!placement_from_table(pool, "data/ship_placements.yaml", "e106", &placement, &error)) {
        say(stderr, "bench: %s", error.text);
        return 1;
    }
    printf("locate: the published e106 in 100 MB of synthetic filler in memory, at two tolerances; then how "
           "many\n"
           "of %d containers of 1 MB get a chance below 0.1, at tolerances from 0.5 up.\n",
           TRIALS);
    printf("%-10s %8s %8s %8s %8s %10s\n", "filler", "0.01: ms", "0.5: ms", "unsought", "chance",
           "below 0.1");
    for (enum filler kind = 0; kind < FILLER_COUNT; kind++) {
        struct trial fine = run_trial(&placement, kind, LARGE, 1, 0.01),
                     coarse = run_trial(&placement, kind, LARGE, 1, 0.5);
        int low = 0;
        for (unsigned seed = 0; seed < TRIALS; seed++)
            low += run_trial(&placement, kind, SMALL, seed, 0.5 * (1 + seed % 8)).chance < 0.1;
        printf("%-10s %8.0f %8.0f %8zu %8.1g %10d\n", filler_names[kind], fine.seconds * 1e3,
               coarse.seconds * 1e3, coarse.crowded, fmin(fine.chance, coarse.chance), low);
    }
    pool_destroy(pool);
    return 0;
}
