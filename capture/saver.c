#include "saver.h"

#include "message.h"
#include "text_log.h"

#include <errno.h>
#include <string.h>

#define NAME_PREFIX "xenia_ship_capture_"

// Another emulator may be saving into the same folder, and take a number first.
enum { MAX_ATTEMPTS = 100, MAX_NUMBER_DIGITS = 9 };

typedef struct folder_survey {
    unsigned long highest_number;
    uint64_t bytes;
} folder_survey;

typedef struct saving {
    const shipcap_hook_params *params;
    const void *bytes;
    size_t size;
    shipcap_capture *capture;
    unsigned long number;
    char path[SHIPCAP_PATH_MAX]; // of the file last tried
} saving;

typedef enum save_result { SAVE_DONE, SAVE_FAILED, SAVE_OVER_BUDGET } save_result;

typedef bool content_writer(const saving *s, FILE *file);

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

static void survey_file(void *user, const char *name, uint64_t size) {
    folder_survey *survey = user;
    const char *digits = name + strlen(NAME_PREFIX);
    size_t count = strspn(digits, "0123456789");
    if (!count || count > MAX_NUMBER_DIGITS)
        return;
    unsigned long number = 0;
    for (size_t i = 0; i < count; i++)
        number = number * 10 + (unsigned long)(digits[i] - '0');
    if (number > survey->highest_number)
        survey->highest_number = number;
    survey->bytes += size;
}

// Makes the folder, with its parents, if it is not there.
static int survey_folder(const char *folder, folder_survey *survey) {
    if (shipcap_folder_list(folder, NAME_PREFIX, survey_file, survey) == 0)
        return 0;
    char parent[SHIPCAP_PATH_MAX];
    for (size_t i = 1; folder[i]; i++) {
        if (is_separator(folder[i])) {
            memcpy(parent, folder, i);
            parent[i] = '\0';
            shipcap_folder_make(parent); // most exist, and a failure that matters shows below
        }
    }
    int error = shipcap_folder_make(folder);
    return error && error != EEXIST ? error : shipcap_folder_list(folder, NAME_PREFIX, survey_file, survey);
}

static void name_file(const saving *s, const char *extension, const char *suffix, char *path) {
    const char *folder = s->params->folder;
    (void)snprintf(path, SHIPCAP_PATH_MAX, "%s%s" NAME_PREFIX "%04lu%s%s", folder,
                   is_separator(folder[strlen(folder) - 1]) ? "" : "/", s->number, extension, suffix);
}

static bool write_capture(const saving *s, FILE *file) {
    return fwrite(s->bytes, 1, s->size, file) == s->size;
}

static bool write_log(const saving *s, FILE *file) {
    return shipcap_capture_write_log(s->capture, 0, file);
}

static int last_error(void) {
    return errno ? errno : EIO;
}

// The file gets its name only when it is whole and on the disk.
static int save_file(saving *s, const char *extension, content_writer *write_contents) {
    char temporary[SHIPCAP_PATH_MAX];
    name_file(s, extension, "", s->path);
    name_file(s, extension, ".part", temporary);
    FILE *file = NULL;
    int error = shipcap_file_create(temporary, &file);
    if (error)
        return error;
    errno = 0;
    error = write_contents(s, file) ? shipcap_file_sync(file) : last_error();
    if (fclose(file) != 0 && !error)
        error = last_error();
    if (!error)
        error = shipcap_file_rename(temporary, s->path, s->params->folder);
    if (error)
        shipcap_file_remove(temporary);
    return error;
}

static void announce(const saving *s, bool is_watch) {
    const shipcap_capture_info *info = shipcap_capture_get_info(s->capture);
    char path[SHIPCAP_PATH_MAX];
    name_file(s, ".shipcap", "", path);
    shipcap_say(s->params, is_watch ? SHIPCAP_MESSAGE_WATCHED : SHIPCAP_MESSAGE_SAVED,
                "Saved %s (%lu frame%s, %lu draw%s)", path, (unsigned long)info->frame_count,
                info->frame_count == 1 ? "" : "s", (unsigned long)info->draw_count,
                info->draw_count == 1 ? "" : "s");
}

static save_result save_files(saving *s, bool is_watch) {
    const shipcap_hook_params *params = s->params;
    folder_survey survey = {0, 0};
    int error = survey_folder(params->folder, &survey);
    if (error) {
        shipcap_say(params, SHIPCAP_MESSAGE_ERROR, "Capture lost: cannot use the folder %s: %s",
                    params->folder, strerror(error));
        return SAVE_FAILED;
    }
    if (is_watch && survey.bytes + s->size + shipcap_log_size(s->capture, 0) > params->watch_budget)
        return SAVE_OVER_BUDGET;
    s->number = survey.highest_number;
    do {
        s->number++;
        error = save_file(s, ".shipcap", write_capture);
    } while (error == EEXIST && s->number < survey.highest_number + MAX_ATTEMPTS);
    if (error) {
        shipcap_say(params, SHIPCAP_MESSAGE_ERROR, "Capture lost: cannot write %s: %s", s->path,
                    strerror(error));
        return SAVE_FAILED;
    }
    error = save_file(s, ".log", write_log);
    if (error)
        shipcap_say(params, SHIPCAP_MESSAGE_ERROR, "The capture has no text log: cannot write %s: %s",
                    s->path, strerror(error));
    announce(s, is_watch);
    return error ? SAVE_FAILED : SAVE_DONE;
}

static save_result save_recording(const shipcap_hook_params *params, shipcap_recorder *recorder,
                                  bool is_watch) {
    saving s = {0};
    s.params = params;
    s.bytes = shipcap_recorder_finish(recorder, &s.size);
    // The log is written from the capture's own bytes, so that it is the same as a later dump of them.
    shipcap_capture_error error;
    s.capture = shipcap_capture_open(s.bytes, s.size, &error);
    if (!s.capture) {
        shipcap_say(params, SHIPCAP_MESSAGE_ERROR, "Capture lost: %s",
                    error.fault == SHIPCAP_CAPTURE_NO_MEMORY
                        ? shipcap_capture_ending_text(SHIPCAP_ENDING_NO_MEMORY)
                        : error.message);
        return SAVE_FAILED;
    }
    // A loading screen is not worth a file that nobody asked for.
    bool skip = is_watch && !shipcap_capture_get_info(s.capture)->draw_count;
    save_result result = skip ? SAVE_DONE : save_files(&s, is_watch);
    shipcap_capture_close(s.capture);
    return result;
}

bool shipcap_save(const shipcap_hook_params *params, shipcap_recorder *recorder, bool is_watch) {
    save_result result = save_recording(params, recorder, is_watch);
    if (result == SAVE_OVER_BUDGET)
        shipcap_say(params, SHIPCAP_MESSAGE_WARNING,
                    "Watch mode stopped: the captures in %s would pass its disk budget", params->folder);
    else if (result == SAVE_FAILED && is_watch)
        shipcap_say(params, SHIPCAP_MESSAGE_WARNING, "Watch mode stopped: a file could not be saved");
    return result == SAVE_DONE;
}
