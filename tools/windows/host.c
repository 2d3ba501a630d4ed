// The test title's burst, as a Windows program. It takes no arguments, since they would not arrive as UTF-8.
#include "tools/title/burst.h"

#include <stdlib.h>

int main(void) {
    Rendering rendering;
    render_loop(&rendering, variant_default());
    // No single ANSI code page holds this name. The second burst must find the first and leave it be.
    for (int burst = 0; burst < 2; burst++)
        burst_capture(&rendering, burst * FRAME_COUNT / 2, "captures/艦 ñ ש");
    free(rendering.data.bytes);
    return 0;
}
