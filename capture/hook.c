// Decides which frames to record, and passes finished captures to a thread that saves them.
#include "shipcap_hook.h"

#include "message.h"
#include "saver.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_BURST_FRAMES = 4,
    MAX_BURST_FRAMES = 256,
    DEFAULT_BURST_MS = 500,
    DEFAULT_WATCH_BUDGET = 1 << 30,
    WARM_BYTES = 32 << 20, // held ready for a capture; a busy frame fits
    MAX_UNSAVED = 4,       // captures held in memory while the disk is slow
};

typedef struct unsaved_capture {
    shipcap_recorder *recorder;
    bool is_watch;
} unsaved_capture;

struct shipcap_hook {
    // The command processor's thread owns these.
    bool recording;          // must come first
    unsaved_capture current; // no recorder between captures
    uint64_t swap_count;
    uint64_t capture_start_us;
    uint64_t frame_start_us;
    uint64_t next_watch_us;

    // These do not change.
    shipcap_hook_params params;
    uint64_t created_us;
    shipcap_monitor *monitor; // NULL in the hook that does nothing
    char folder[SHIPCAP_FOLDER_MAX];

    // The monitor guards these.
    bool key_is_down;
    bool pressed; // from a press to the end of its burst
    bool watching;
    bool closing;
    bool wants_spare;
    shipcap_recorder *spare; // warmed by the hook's thread, since page faults can cost more than recording
    unsaved_capture queue[MAX_UNSAVED]; // a ring; a capture leaves it once it is saved
    uint64_t queued_count;
    uint64_t saved_count;
};

static const shipcap_hook inert_hook = {0};

static uint64_t now_us(const shipcap_hook *hook) {
    return (hook->params.clock ? hook->params.clock(hook->params.user) : shipcap_monotonic_us()) -
           hook->created_us;
}

static shipcap_recorder *create_recorder(const shipcap_hook *hook) {
    shipcap_recorder_params limits;
    limits.max_frame_draws = hook->params.max_frame_draws;
    limits.max_capture_bytes = hook->params.max_capture_bytes;
    return shipcap_recorder_create(&limits);
}

// This and the next are entered and left with the monitor locked, and do their work without it.
static void save_next(shipcap_hook *hook) {
    unsaved_capture next = hook->queue[hook->saved_count % MAX_UNSAVED];
    shipcap_monitor_unlock(hook->monitor);
    bool saved = shipcap_save(&hook->params, next.recorder, next.is_watch);
    shipcap_recorder_destroy(next.recorder);
    shipcap_monitor_lock(hook->monitor);
    if (next.is_watch && !saved)
        hook->watching = false;
    hook->saved_count++;
}

static void make_spare(shipcap_hook *hook) {
    shipcap_monitor_unlock(hook->monitor);
    shipcap_recorder *spare = create_recorder(hook);
    if (spare)
        shipcap_recorder_warm(spare, WARM_BYTES);
    shipcap_monitor_lock(hook->monitor);
    hook->spare = spare;
    hook->wants_spare = false;
}

static void run_worker(void *argument) {
    shipcap_hook *hook = argument;
    shipcap_monitor_lock(hook->monitor);
    while (!hook->closing || hook->saved_count < hook->queued_count) {
        if (hook->saved_count < hook->queued_count) {
            save_next(hook);
            shipcap_monitor_wake_all(hook->monitor);
        } else if (hook->wants_spare) {
            make_spare(hook);
            shipcap_monitor_wake_all(hook->monitor);
        } else {
            shipcap_monitor_wait(hook->monitor);
        }
    }
    shipcap_monitor_unlock(hook->monitor);
}

static shipcap_hook_params with_defaults(const shipcap_hook_params *given) {
    shipcap_hook_params params = {0};
    if (given)
        params = *given;
    if (!params.folder || !*params.folder)
        params.folder = ".";
    if (!params.burst_frames)
        params.burst_frames = DEFAULT_BURST_FRAMES;
    if (params.burst_frames > MAX_BURST_FRAMES) {
        params.burst_frames = MAX_BURST_FRAMES;
        shipcap_say(&params, SHIPCAP_MESSAGE_WARNING, "A burst is limited to %d frames", MAX_BURST_FRAMES);
    }
    if (!params.burst_ms)
        params.burst_ms = DEFAULT_BURST_MS;
    if (!params.watch_budget)
        params.watch_budget = DEFAULT_WATCH_BUDGET;
    return params;
}

static shipcap_hook *turn_off(const shipcap_hook_params *params, const char *cause) {
    shipcap_say(params, SHIPCAP_MESSAGE_ERROR, "Capturing is off: %s", cause);
    return (shipcap_hook *)&inert_hook;
}

shipcap_hook *shipcap_hook_create(const shipcap_hook_params *params) {
    shipcap_hook_params filled = with_defaults(params);
    size_t folder_size = strlen(filled.folder) + 1;
    if (folder_size > SHIPCAP_FOLDER_MAX)
        return turn_off(&filled, "the folder's path is too long");
    shipcap_hook *hook = calloc(1, sizeof *hook);
    if (!hook)
        return turn_off(&filled, shipcap_capture_ending_text(SHIPCAP_ENDING_NO_MEMORY));
    hook->params = filled;
    hook->params.folder = memcpy(hook->folder, filled.folder, folder_size);
    hook->created_us = now_us(hook);
    hook->watching = filled.watch_seconds != 0;
    hook->next_watch_us = (uint64_t)filled.watch_seconds * 1000000;
    hook->wants_spare = true;
    hook->monitor = shipcap_monitor_create();
    if (hook->monitor && shipcap_monitor_start(hook->monitor, run_worker, hook))
        return hook;
    shipcap_monitor_destroy(hook->monitor);
    free(hook);
    return turn_off(&filled, "cannot start a thread");
}

// Queues the current capture if it has a whole frame, and says why if it is short.
static void end_capture(shipcap_hook *hook) {
    unsaved_capture ended = hook->current;
    hook->current.recorder = NULL;
    hook->recording = false;
    size_t frames = ended.recorder ? shipcap_recorder_frame_count(ended.recorder) : 0;
    shipcap_capture_ending ending =
        ended.recorder ? shipcap_recorder_ending(ended.recorder) : SHIPCAP_ENDING_NO_MEMORY;
    const char *cause = shipcap_capture_ending_text(ending);
    if (!frames) {
        shipcap_recorder_destroy(ended.recorder);
        if (!ended.is_watch || ending != SHIPCAP_ENDING_SHUTDOWN)
            shipcap_say(&hook->params, SHIPCAP_MESSAGE_ERROR, "Capture lost: %s", cause);
    } else if (ending != SHIPCAP_ENDING_COMPLETE) {
        shipcap_say(&hook->params, SHIPCAP_MESSAGE_WARNING, "Capture ended after %lu of %lu frames: %s",
                    (unsigned long)frames, (unsigned long)hook->params.burst_frames, cause);
    }
    shipcap_monitor_lock(hook->monitor);
    if (frames)
        hook->queue[hook->queued_count++ % MAX_UNSAVED] = ended;
    hook->wants_spare = !hook->spare;
    shipcap_monitor_wake_all(hook->monitor);
    if (!ended.is_watch)
        hook->pressed = false;
    shipcap_monitor_unlock(hook->monitor);
}

void shipcap_hook_destroy(shipcap_hook *hook) {
    if (!hook || !hook->monitor)
        return;
    if (hook->current.recorder) {
        shipcap_recorder_stop(hook->current.recorder, SHIPCAP_ENDING_SHUTDOWN);
        end_capture(hook);
    }
    shipcap_monitor_lock(hook->monitor);
    hook->closing = true;
    shipcap_monitor_wake_all(hook->monitor);
    shipcap_monitor_unlock(hook->monitor);
    shipcap_monitor_destroy(hook->monitor);
    shipcap_recorder_destroy(hook->spare);
    free(hook);
}

void shipcap_hook_trigger(shipcap_hook *hook) {
    if (!hook->monitor)
        return;
    shipcap_monitor_lock(hook->monitor);
    bool was_pressed = hook->pressed;
    hook->pressed = true;
    shipcap_monitor_unlock(hook->monitor);
    if (was_pressed)
        shipcap_say(&hook->params, SHIPCAP_MESSAGE_WARNING, "A capture is already under way");
    else
        shipcap_say(&hook->params, SHIPCAP_MESSAGE_STARTED, "Capturing %lu frame%s",
                    (unsigned long)hook->params.burst_frames, hook->params.burst_frames == 1 ? "" : "s");
}

// Returns whether the key has changed.
static bool set_key(shipcap_hook *hook, bool is_down) {
    if (!hook->monitor)
        return false;
    shipcap_monitor_lock(hook->monitor);
    bool changed = hook->key_is_down != is_down;
    hook->key_is_down = is_down;
    shipcap_monitor_unlock(hook->monitor);
    return changed;
}

// Timing would not tell a repeat from a press: a busy UI thread can take seconds to get to the next event.
void shipcap_hook_key_down(shipcap_hook *hook) {
    if (set_key(hook, true))
        shipcap_hook_trigger(hook);
}

void shipcap_hook_key_up(shipcap_hook *hook) {
    set_key(hook, false);
}

void shipcap_hook_draw(shipcap_hook *hook, const shipcap_host_draw *draw) {
    if (hook->recording && !shipcap_recorder_draw(hook->current.recorder, draw))
        end_capture(hook);
}

static void end_frame(shipcap_hook *hook) {
    shipcap_recorder *recorder = hook->current.recorder;
    hook->recording = false;
    if (!shipcap_recorder_end_frame(recorder, hook->swap_count, hook->frame_start_us) ||
        hook->current.is_watch || shipcap_recorder_frame_count(recorder) == hook->params.burst_frames)
        end_capture(hook);
}

// A press waits for room in the queue. Watch mode waits until it is empty, so that it never holds up a press.
static void begin_capture_if_due(shipcap_hook *hook, uint64_t now) {
    shipcap_monitor_lock(hook->monitor);
    uint64_t unsaved = hook->queued_count - hook->saved_count;
    bool for_press = hook->pressed && unsaved < MAX_UNSAVED;
    bool for_watch = hook->watching && !unsaved && now >= hook->next_watch_us;
    if (for_press || for_watch) {
        hook->current.recorder = hook->spare;
        hook->spare = NULL;
    }
    shipcap_monitor_unlock(hook->monitor);
    if (!for_press && !for_watch)
        return;
    if (!hook->current.recorder)
        hook->current.recorder = create_recorder(hook);
    hook->current.is_watch = !for_press;
    hook->capture_start_us = now;
    if (hook->current.is_watch)
        hook->next_watch_us = now + (uint64_t)hook->params.watch_seconds * 1000000;
    if (!hook->current.recorder)
        end_capture(hook);
}

// The frames of a burst are spread evenly over its time.
static bool frame_is_due(const shipcap_hook *hook, uint64_t now) {
    uint64_t taken = shipcap_recorder_frame_count(hook->current.recorder);
    return !taken || now - hook->capture_start_us >=
                         taken * hook->params.burst_ms * 1000 / (hook->params.burst_frames - 1);
}

void shipcap_hook_swap(shipcap_hook *hook) {
    if (!hook->monitor)
        return;
    uint64_t now = now_us(hook);
    if (hook->recording)
        end_frame(hook);
    hook->swap_count++;
    if (!hook->current.recorder)
        begin_capture_if_due(hook, now);
    if (hook->current.recorder && frame_is_due(hook, now)) {
        hook->recording = true;
        hook->frame_start_us = now;
    }
}

void shipcap_hook_flush(shipcap_hook *hook) {
    if (!hook->monitor)
        return;
    shipcap_monitor_lock(hook->monitor);
    uint64_t queued = hook->queued_count;
    while (hook->saved_count < queued || hook->wants_spare)
        shipcap_monitor_wait(hook->monitor);
    shipcap_monitor_unlock(hook->monitor);
}
