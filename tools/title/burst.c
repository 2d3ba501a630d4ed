#include "tools/title/burst.h"

#include "tools/title/player.h"

#include <stdatomic.h>
#include <stdio.h>

// Twice the hook's default burst.
enum { PLAYED_FRAMES = FRAME_RATE };

typedef struct {
    uint64_t microseconds;
    atomic_bool saved, troubled;
} Host;

static uint64_t host_clock(void *user) {
    return ((const Host *)user)->microseconds;
}

static void host_message(void *user, shipcap_message_kind kind, const char *text) {
    Host *host = user;
    fprintf(stderr, "shipcap-title: %s\n", text);
    if (kind == SHIPCAP_MESSAGE_SAVED)
        host->saved = true;
    if (kind == SHIPCAP_MESSAGE_WARNING || kind == SHIPCAP_MESSAGE_ERROR)
        host->troubled = true;
}

static void pass_draw(void *hook, const shipcap_host_draw *draw) {
    shipcap_hook_draw(hook, draw);
}

void burst_capture(const Rendering *rendering, int first_frame, const char *folder) {
    Host host = {0};
    shipcap_hook *hook = shipcap_hook_create(&(shipcap_hook_params){
        .folder = folder, .message = host_message, .clock = host_clock, .user = &host});
    Player player = {.rendering = rendering, .on_draw = pass_draw, .user = hook};
    shipcap_hook_trigger(hook);
    shipcap_hook_swap(hook);
    for (int i = 0; i < PLAYED_FRAMES; i++) {
        player_play(&player, (first_frame + i) % FRAME_COUNT);
        host.microseconds += 1000000 / FRAME_RATE;
        shipcap_hook_swap(hook);
    }
    shipcap_hook_destroy(hook);
    if (!host.saved || host.troubled)
        title_fail("%s: the hook did not save a whole capture", folder);
}
