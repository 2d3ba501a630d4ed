#include "correlator/tests/scene_judge.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct seeds {
    size_t first, count;
};

static struct seeds chosen_seeds(size_t usual) {
    char *text = getenv("SHIPCAP_SEEDS");
    if (!text)
        return (struct seeds){1, usual};
    size_t first = strtoul(text, &text, 10), count = strtoul(text, &text, 10);
    if (*text || !count) {
        fputs("SHIPCAP_SEEDS takes the first seed and a count, such as \"1 200\"\n", stderr);
        exit(EXIT_FAILURE);
    }
    return (struct seeds){first, count};
}

size_t trial_seed_count(size_t usual) {
    return chosen_seeds(usual).count;
}

int seeded_tests_run(const char *name, const TTest *const tests[], size_t count, size_t usual_seeds) {
    struct pool *pool = pool_create();
    struct loop_test *loops = POOL_NEW(pool, struct loop_test, count);
    for (size_t i = 0; i < count; i++)
        loops[i] = (struct loop_test){tests[i], 2 * trial_seed_count(usual_seeds)};
    int status = harness_run_loops(name, NULL, 0, loops, count);
    pool_destroy(pool);
    return status;
}

struct trial trial_begin(const char *name, size_t number) {
    size_t seed = chosen_seeds(1).first + number / 2;
    return (struct trial){.name = FORMAT("%s-seed%zu-%s", name, seed, number % 2 ? "binary" : "text"),
                          .scene = scene_create(harness_pool(), seed),
                          .form = number % 2 ? SCENE_BINARY : SCENE_TEXT};
}

void trial_end(struct trial *trial) {
    json_decref(trial->block);
    trial->block = NULL;
}

// ---- Reading the answer

static const char *name_in(const json_t *entry) {
    const char *name = json_string_value(json_is_object(entry) ? json_object_get(entry, "name") : entry);
    ck_assert_ptr_nonnull(name);
    return name + (strncmp(name, "test_", 5) ? 0 : 5);
}

static json_t *find_named(const json_t *list, const char *name) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!strcmp(name_in(json_array_get(list, i)), name))
            return json_array_get(list, i);
    return NULL;
}

json_t *trial_entry(const struct trial *trial, const char *name) {
    return find_named(json_object_get(trial->block, "parts"), name);
}

mat4 entry_pose(const json_t *entry) {
    mat4 pose = mat4_identity();
    double *x = pose.m[0], *y = pose.m[1], *z = pose.m[2];
    ck_assert_int_eq(json_unpack((json_t *)entry, "{s[FFF!] s[[FFF!][FFF!][FFF!]!]}", "translation", x + 3,
                                 y + 3, z + 3, "basis", x, x + 1, x + 2, y, y + 1, y + 2, z, z + 1, z + 2),
                     0);
    return pose;
}

long long json_count(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

// ---- Judging

struct judge {
    struct trial *trial;
    const struct scene_film *film;
    const char *reference, *why;
    mat4 to_reference;
    double tolerance[2]; // of a translation, and of a basis
    const struct scene_instance **placed;
    size_t placed_count;
};

static void find_fault(struct judge *judge, enum verdict verdict, const char *why) {
    if (verdict > judge->trial->verdict) {
        judge->trial->verdict = verdict;
        judge->why = why;
    }
}

static bool is_placed(const struct judge *judge, const struct scene_instance *instance) {
    for (size_t i = 0; i < judge->placed_count; i++)
        if (judge->placed[i] == instance)
            return true;
    return false;
}

// The instance that some draw showed nearest to `pose`. `gaps` gets how far off that is.
static const struct scene_instance *nearest_shown(const struct judge *judge, const char *name, mat4 pose,
                                                  double gaps[2]) {
    const struct scene_instance *nearest = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < judge->film->draws.count; i++) {
        const struct scene_draw *draw = &judge->film->draws.items[i];
        if (!draw->instance || strcmp(draw->instance->part->name, name) != 0)
            continue;
        mat4 shown = MAT4_MUL(judge->to_reference, draw->pose);
        double shift = mat4_translation_gap(shown, pose), twist = mat4_basis_gap(shown, pose);
        double gap = fmax(shift / judge->tolerance[0], twist / judge->tolerance[1]);
        if (gap < least) {
            least = gap;
            nearest = draw->instance;
            gaps[0] = shift;
            gaps[1] = twist;
        }
    }
    return nearest;
}

static void judge_motion(struct judge *judge, const json_t *entry, const struct scene_instance *instance) {
    mat4 before = scene_pose(instance, 0), after = scene_pose(instance, 1);
    bool moves = mat4_translation_gap(before, after) + mat4_basis_gap(before, after) > 0;
    bool flagged = json_is_true(json_object_get(entry, "articulated"));
    for (size_t i = 0; flagged && i < judge->trial->scene->rules.count; i++) {
        const struct scene_rule *rule = &judge->trial->scene->rules.items[i];
        moves |= rule->change && rule->part && !strcmp(rule->part, instance->part->name);
    }
    if (moves != flagged)
        find_fault(judge, flagged ? VERDICT_WRONG : VERDICT_INCOMPLETE,
                   FORMAT("%s: `articulated` should be %s", name_in(entry), moves ? "true" : "false"));
}

static void judge_entry(struct judge *judge, const json_t *entry) {
    const char *name = name_in(entry);
    mat4 pose = entry_pose(entry);
    double gaps[2] = {0};
    const struct scene_instance *instance = nearest_shown(judge, name, pose, gaps);
    if (!instance) {
        find_fault(judge, VERDICT_WRONG, FORMAT("%s is placed, but was never drawn", name));
        return;
    }
    if (gaps[0] > judge->tolerance[0] || gaps[1] > judge->tolerance[1])
        find_fault(judge, VERDICT_WRONG,
                   FORMAT("%s is off by %.3g units, and its basis by %.3g", name, gaps[0], gaps[1]));
    if (is_placed(judge, instance))
        find_fault(judge, VERDICT_WRONG, FORMAT("one instance of %s is placed twice", name));
    if (json_is_true(json_object_get(entry, "mirrored")) != (mat4_determinant(pose) < 0))
        find_fault(judge, VERDICT_WRONG, FORMAT("%s: `mirrored` goes against its basis", name));
    judge_motion(judge, entry, instance);
    judge->placed[judge->placed_count++] = instance;
}

static void judge_block(struct judge *judge) {
    const struct trial *trial = judge->trial;
    const json_t *entries = json_object_get(trial->block, "parts");
    ck_assert_str_eq(name_in(json_object_get(trial->block, "reference")), judge->reference);
    judge->placed = pool_alloc(harness_pool(), json_array_size(entries) + 1, sizeof(void *));
    for (size_t i = 0; i < json_array_size(entries); i++)
        judge_entry(judge, json_array_get(entries, i));
    for (size_t i = 0; i < judge->film->draws.count; i++) {
        const struct scene_instance *instance = judge->film->draws.items[i].instance;
        if (instance && !is_placed(judge, instance))
            find_fault(judge, VERDICT_INCOMPLETE,
                       FORMAT("an instance of %s is left out", instance->part->name));
    }
    for (size_t i = 0; i < trial->scene->ship->parts.count; i++) {
        const struct scene_part *part = trial->scene->ship->parts.items[i];
        bool listed = find_named(json_object_get(trial->block, "missing"), part->name);
        if (!part->unlisted && listed != !trial_entry(trial, part->name))
            find_fault(judge, VERDICT_WRONG, FORMAT("`missing` is wrong about %s", part->name));
    }
}

static void judge_refusal(struct judge *judge) {
    if (judge->trial->run.status != 1 || !*judge->trial->run.err)
        find_fault(judge, VERDICT_WRONG, FORMAT("exit %d", judge->trial->run.status));
    for (size_t i = 0; i < judge->film->draws.count; i++)
        if (judge->film->draws.items[i].instance)
            find_fault(judge, VERDICT_INCOMPLETE, "refused");
}

static struct judge judge_create(struct trial *trial, const struct scene_film *film) {
    const struct scene *scene = trial->scene;
    struct judge judge = {trial, film, scene->reference, .tolerance = {0.02, 2e-5}};
    if (trial->ref || !judge.reference)
        judge.reference = trial->ref ? trial->ref : scene->ship->parts.items[0]->name;
    judge.to_reference = mat4_inverse(scene_pose(scene_instance_of(scene, judge.reference), 0));
    // Floats lose a digit far from the origin, and the first hook printed four decimals.
    if (scene->world_span > 10000)
        judge.tolerance[0] = 0.05;
    if (trial->form == SCENE_FIRST_HOOK)
        memcpy(judge.tolerance, (double[]){0.3, 3e-4}, sizeof judge.tolerance);
    return judge;
}

static struct run correlate(const struct trial *trial, const struct scene_files *files) {
    const char *const options[] = {"--json", FORMAT("--ship=%s", trial->by_meshes ? "test" : files->ship),
                                   trial->by_meshes ? FORMAT("--meshes=%s", files->meshes) : NULL,
                                   trial->ref ? FORMAT("--ref=%s", trial->ref) : NULL, trial->option};
    const char **arguments =
        POOL_NEW(harness_pool(), const char *, 3 + COUNT_OF(options) + files->captures.count);
    size_t count = 0;
    arguments[count++] = "shipcap";
    arguments[count++] = "correlate";
    for (size_t i = 0; i < files->captures.count; i++)
        arguments[count++] = files->captures.items[i];
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i])
            arguments[count++] = options[i];
    return run_program(NULL, arguments);
}

// For whoever looks into a kept scene.
static void list_ship_draws(const struct scene_film *film, const char *path) {
    FILE *out = fopen(path, "w");
    ck_assert_msg(out, "cannot write %s", path);
    for (size_t i = 0; i < film->draws.count; i++) {
        const struct scene_draw *draw = &film->draws.items[i];
        if (draw->instance)
            fprintf(out, "draw %zu, frame %zu, pass %zu: %s at (%.3f, %.3f, %.3f)%s\n", i, draw->frame,
                    draw->pass, draw->instance->part->name, draw->pose.m[0][3], draw->pose.m[1][3],
                    draw->pose.m[2][3], draw->instance->spin != 0 ? ", turning" : "");
    }
    ck_assert_int_eq(fclose(out), 0);
}

const char *trial_path(const struct trial *trial, const char *name) {
    const char *keep = getenv("SHIPCAP_KEEP");
    return FORMAT("%s/%s", keep ? FORMAT("%s/%s", keep, trial->name) : scratch_path("scene"), name);
}

struct scene_files trial_write(const struct trial *trial) {
    struct scene_files files = scene_write(trial->scene, trial->form, trial_path(trial, "."));
    if (getenv("SHIPCAP_KEEP"))
        list_ship_draws(&files.film, trial_path(trial, "truth.txt"));
    return files;
}

void trial_run(struct trial *trial) {
    trial_end(trial);
    struct scene_files files = trial_write(trial);
    struct judge judge = judge_create(trial, &files.film);
    trial->run = correlate(trial, &files);
    trial->verdict = VERDICT_RIGHT;
    if (trial->run.status == 0) {
        json_t *table = json_loads(trial->run.out, 0, NULL);
        ck_assert_uint_eq(json_array_size(table), 1);
        trial->block = json_incref(json_array_get(table, 0));
        json_decref(table);
        judge_block(&judge);
    } else {
        judge_refusal(&judge);
    }
    ck_assert_msg(trial->verdict <= trial->worst_allowed, "%s is %s: %s\n%.2500s", trial->name,
                  trial->verdict == VERDICT_WRONG ? "WRONG" : "incomplete", judge.why, trial->run.err);
}

void trial_run_doubtful(struct trial *trial, const char *words) {
    trial->worst_allowed = VERDICT_INCOMPLETE;
    trial_run(trial);
    if (trial->verdict == VERDICT_INCOMPLETE)
        ASSERT_CONTAINS(trial->run.err, words);
}

long long trial_evidence(const struct trial *trial, const char *name, const char *key) {
    return json_count(json_object_get(trial_entry(trial, name), "evidence"), key);
}
