// Drives the real window under Xvfb with xdotool, and reads what the viewer says that it shows.
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "correlator/tests/truth.h"

struct child {
    pid_t id;
    FILE *out;
};

// It ends with the test, however that ends.
static struct child start(const char *const arguments[]) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    pid_t id = fork();
    if (!id) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(ends[1], STDOUT_FILENO);
        execvp(arguments[0], (char *const *)arguments);
        _exit(127);
    }
    close(ends[1]);
    return (struct child){id, fdopen(ends[0], "r")};
}

static int finish(struct child child) {
    int status;
    ck_assert_int_eq(waitpid(child.id, &status, 0), child.id);
    fclose(child.out);
    return status;
}

// The rest of the next line that has these words.
static const char *await(struct child child, const char *words) {
    char line[512];
    while (fgets(line, sizeof line, child.out))
        if (strstr(line, words))
            return FORMAT("%s", strstr(line, words) + strlen(words));
    ck_abort_msg("the output ended without \"%s\"", words);
    return "";
}

#define XDOTOOL(...) ck_assert_int_eq(finish(start((const char *const[]){"xdotool", __VA_ARGS__, NULL})), 0)

struct desk {
    struct child server, viewer;
};

// The pointer is left in the middle of the view.
static struct desk open_demo(void) {
    struct desk desk = {.server =
                            start((const char *const[]){"Xvfb", "-displayfd", "1", "-nolisten", "tcp",
                                                        "-noreset", "-screen", "0", "1280x800x24", NULL})};
    setenv("DISPLAY", FORMAT(":%ld", strtol(await(desk.server, ""), NULL, 10)), 1);
    desk.viewer = start((const char *const[]){FORMAT("%s/shipcap-view", getenv("SHIPCAP_BUILD")),
                                              DEMO_CAPTURE, "--ship", "demo", NULL});
    ASSERT_CONTAINS(await(desk.viewer, "showing "), "captured: 11 instances");
    await(desk.viewer, "camera: ");
    XDOTOOL("mousemove", "485", "420");
    return desk;
}

// The status is 0 only if the validation layer was silent.
static void close_desk(struct desk desk) {
    XDOTOOL("key", "Escape");
    ck_assert_int_eq(finish(desk.viewer), 0);
    kill(desk.server.id, SIGTERM);
    finish(desk.server);
}

START_TEST(orbit_switch_and_click) {
    struct desk desk = open_demo();
    XDOTOOL("key", "7");
    ASSERT_CONTAINS(await(desk.viewer, "camera: "), "heading -90, pitch -90");
    // From above, with the bow to the right, the starboard hull is low on the right.
    XDOTOOL("mousemove", "690", "528", "click", "1");
    ck_assert_str_eq(await(desk.viewer, "picked "), "bdy_02\n");
    ck_assert_str_eq(await(desk.viewer, "translation "), "(265.000, -150.000, 1165.000)\n");
    ASSERT_CONTAINS(await(desk.viewer, "evidence: "), "vertices");
    XDOTOOL("key", "Tab");
    ASSERT_CONTAINS(await(desk.viewer, "showing "), "static: 11 instances");
    XDOTOOL("key", "Tab");
    ASSERT_CONTAINS(await(desk.viewer, "showing "), "captured");
    XDOTOOL("mousedown", "2", "mousemove_relative", "--", "50", "-100", "mouseup", "2");
    ASSERT_CONTAINS(await(desk.viewer, "camera: "), "heading -70, pitch -50");
    close_desk(desk);
}
END_TEST

// The readout once the probe has come to rest: its own line, and the sight's.
static const char *await_probe(struct desk desk) {
    const char *probe = await(desk.viewer, "camera: probe at ");
    return FORMAT("%s%s", probe, await(desk.viewer, "camera: "));
}

// It starts high above the ship, then nearer as the orbit has zoomed in, and sinks until the deck holds it.
START_TEST(the_probe_flies_into_a_hull_and_stops) {
    struct desk desk = open_demo();
    XDOTOOL("key", "7");
    await(desk.viewer, "camera: ");
    XDOTOOL("key", "f");
    const char *readout = await_probe(desk);
    ASSERT_CONTAINS(readout, "cell none, third person");
    ASSERT_LACKS(readout, "sight on nothing");
    XDOTOOL("key", "h");
    ASSERT_CONTAINS(await_probe(desk), "first person\n");
    XDOTOOL("key", "h");
    ASSERT_CONTAINS(await_probe(desk), "third person");
    XDOTOOL("key", "f");
    await(desk.viewer, "camera: heading");
    // A quarter turn puts the start on the keel line.
    for (int step = 0; step < 6; step++) {
        XDOTOOL("key", "6");
        await(desk.viewer, "camera: heading");
    }
    for (int notch = 0; notch < 12; notch++) {
        XDOTOOL("click", "4");
        await(desk.viewer, "camera: heading");
    }
    XDOTOOL("key", "f");
    ck_assert_double_lt(strtod(strchr(await_probe(desk), ',') + 1, NULL),
                        strtod(strchr(readout, ',') + 1, NULL) / 2);
    // Straight down: the highest point of the ship is at y = 386, and its keel at y = -303.
    double height = INFINITY, before;
    do {
        before = height;
        XDOTOOL("keydown", "shift", "keydown", "q", "sleep", "0.6", "keyup", "q", "keyup", "shift");
        readout = await_probe(desk);
        height = strtod(strchr(readout, ',') + 1, NULL);
        ck_assert_double_gt(height, 0);
    } while (height > 386 || height < before - 10);
    ASSERT_LACKS(readout, "cell none");
    ASSERT_CONTAINS(readout, "sight on bdy_0");
    XDOTOOL("key", "f");
    ASSERT_CONTAINS(await(desk.viewer, "camera: "), "180, pitch -90");
    close_desk(desk);
}
END_TEST

int main(void) {
    setenv("SHIPCAP_VALIDATE", "1", 1);
    setenv("LSAN_OPTIONS", "suppressions=tools/view/tests/leaks.txt", 1);
    unsetenv("WAYLAND_DISPLAY");
    const TTest *const tests[] = {orbit_switch_and_click, the_probe_flies_into_a_hull_and_stops};
    return harness_run("window", tests, COUNT_OF(tests));
}
