// Text logs with no FRAME lines. Each seed runs with every draw, and as the first hook wrote it.
#include "correlator/tests/scene_judge.h"

static void film_without_frames(struct trial *trial, size_t frames) {
    trial->form = trial->form == SCENE_TEXT ? SCENE_FRAMELESS : SCENE_FIRST_HOOK;
    trial->name =
        FORMAT("%s-as-%s", trial->name, trial->form == SCENE_FRAMELESS ? "frameless" : "first-hook");
    scene_destroyer(trial->scene, true);
    trial->scene->frames = frames;
}

SEEDED_TEST(begins_with_a_frame) {
    (void)scene;
    film_without_frames(trial, 3);
    trial_run(trial);
    ASSERT_CONTAINS(trial->run.err, "no FRAME line");
}

// The camera moves between the frames. Most draws are the stage's, so its matrix shows where.
SEEDED_TEST(begins_mid_frame) {
    film_without_frames(trial, 3);
    scene->clutter = 10;
    scene->stage = 150;
    scene->skipped_draws = 30 + dice_below(&scene->dice, 110);
    trial_run_doubtful(trial, "undecided");
    if (trial->block)
        ASSERT_CONTAINS(trial->run.err, "cannot be proved");
    if (trial->form == SCENE_FRAMELESS)
        ck_assert_int_eq(trial->verdict, VERDICT_RIGHT); // two whole frames follow
}

SEEDED_TEST(a_part_first_shows_in_a_later_frame) {
    film_without_frames(trial, 2);
    scene->stage = 20;
    scene->order = SCENE_BY_SHIP;
    SCENE_RULE(scene, .part = "brg_01", .frames = 1);
    // The first hook drops the second frame's stage, and so shows no break: only the warning is left.
    trial->worst_allowed = trial->form == SCENE_FIRST_HOOK ? VERDICT_WRONG : VERDICT_RIGHT;
    trial_run(trial);
    ASSERT_CONTAINS(trial->run.err, "cannot be proved");
    ck_assert_int_le(trial_evidence(trial, "brg_01", "observations"), 1);
}

int main(void) {
    const TTest *const tests[] = {begins_with_a_frame, begins_mid_frame, a_part_first_shows_in_a_later_frame};
    return seeded_tests_run("scenes: logs without frames", tests, COUNT_OF(tests), 3);
}
