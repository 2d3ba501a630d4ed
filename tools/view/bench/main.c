// The time from starting shipcap-view to a finished sheet.
#include <stdlib.h>

#include "correlator/base/platform.h"
#include "correlator/bench/timing.h"

int main(void) {
    struct pool *pool = pool_create();
    const char *build = getenv("SHIPCAP_BUILD") ? getenv("SHIPCAP_BUILD") : "build";
    const char *log = pool_format(pool, "%s/view/bench.log", build);
    int status = 0;
    for (int diff = 0; diff < 2 && !status; diff++) {
        const char *const arguments[] = {
            pool_format(pool, "%s/shipcap-view", build),         "data/demo/capture.shipcap", "--ship=demo",
            pool_format(pool, "--png=%s/view/bench.png", build), diff ? "--diff" : NULL,      NULL};
        struct timing timing = time_process(arguments, log);
        status = timing.status;
        if (status)
            say(stderr, "shipcap-view ended with status %d; see %s", status, log);
        else
            say(stdout, "the demo's %s, from its capture: %.3f s, %zu MB", diff ? "diff sheet" : "sheet",
                timing.seconds, timing.bytes >> 20);
    }
    pool_destroy(pool);
    return status;
}
