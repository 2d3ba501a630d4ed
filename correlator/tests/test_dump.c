// `dump` formats a binary capture in batches, on every core. The scene is synthetic.
#include "correlator/tests/harness.h"
#include "correlator/tests/scene.h"

START_TEST(a_frame_of_several_batches_is_printed_whole_and_in_order) {
    struct pool *pool = pool_create();
    struct scene *scene = scene_create(pool, 1);
    scene_destroyer(scene, true);
    scene->clutter = 2100;
    scene->frames = 2;
    scene_write(scene, SCENE_TEXT, scratch_path("."));
    scene_write(scene, SCENE_BINARY, scratch_path("."));
    const char *ours =
                   RUN("shipcap", "dump", scene_capture_path(pool, scratch_path("."), 0, SCENE_BINARY)).out,
               *truth = read_text(scene_capture_path(pool, scratch_path("."), 0, SCENE_TEXT));
    size_t draws = 0;
    for (; (truth = strstr(truth, "vcount=")); truth++, ours++, draws++) {
        ours = strstr(ours, "vcount=");
        // The two forms differ in addresses and hashes, so the counts stand for the draw.
        size_t length = (size_t)(strstr(truth, "vs=") - truth);
        ck_assert_msg(ours && !strncmp(ours, truth, length), "draw %zu differs", draws);
    }
    ck_assert_uint_gt(draws, 4200);
    ck_assert_ptr_null(strstr(ours, "vcount="));
    pool_destroy(pool);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {a_frame_of_several_batches_is_printed_whole_and_in_order};
    return harness_run("dump", tests, COUNT_OF(tests));
}
