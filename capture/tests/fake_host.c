#include "fake_host.h"

#include <dirent.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

fake_host host;
static pthread_mutex_t message_lock = PTHREAD_MUTEX_INITIALIZER;

static uint64_t read_clock(void *user) {
    return ((fake_host *)user)->now_us;
}

static void hear(void *user, shipcap_message_kind kind, const char *text) {
    fake_host *listener = user;
    pthread_mutex_lock(&message_lock);
    char *last = listener->last[kind];
    (void)snprintf(last, sizeof listener->last[kind], "%s", text);
    char path[256];
    if (sscanf(last, "Saved %255[^(]", path) == 1) {
        path[strlen(path) - 1] = '\0';
        struct stat status;
        listener->saved_too_early += stat(path, &status) != 0 || !status.st_size;
    }
    listener->said[kind]++;
    pthread_mutex_unlock(&message_lock);
}

// Returns the number of files in and below a folder, and removes it all if asked.
static int walk_folder(const char *path, bool removing) {
    DIR *folder = opendir(path);
    int count = folder ? 0 : access(path, F_OK) == 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char child[512];
        if (entry->d_name[0] != '.' && snprintf(child, sizeof child, "%s/%s", path, entry->d_name) > 0)
            count += walk_folder(child, removing);
    }
    if (folder)
        closedir(folder);
    if (removing)
        (void)remove(path);
    return count;
}

static void host_setup(void) {
    host = (fake_host){.root = "/tmp/shipcap-hook-XXXXXX", .now_us = 7000000};
    ck_assert_ptr_nonnull(mkdtemp(host.root));
    (void)snprintf(host.folder, sizeof host.folder, "%s/new %%s/\xE8\x89\xA6\xE9\x9A\x8A", host.root);
    host.gpu = fake_gpu_create(NULL);
    host.triangle = upload_triangle(host.gpu);
}

static void host_teardown(void) {
    host_stop();
    fake_gpu_destroy(host.gpu);
    shipcap_capture_close(host.capture);
    free(host.file);
    walk_folder(host.root, true);
    ck_assert_int_eq(host.saved_too_early, 0);
}

TCase *host_case(const char *name) {
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, host_setup, host_teardown);
    return tests;
}

void host_start(shipcap_hook_params params) {
    host_stop();
    for (size_t kind = 0; kind < MESSAGE_KINDS; kind++)
        host.said[kind] = 0;
    params.folder = params.folder ? params.folder : host.folder;
    params.message = hear;
    params.clock = read_clock;
    params.user = &host;
    host.gpu->hook = host.hook = shipcap_hook_create(&params);
    host.gpu->frame = 0;
}

void host_stop(void) {
    shipcap_hook_destroy(host.hook);
    host.hook = NULL;
}

void host_play(int frames, int draws) {
    for (int frame = 0; frame < frames; frame++) {
        for (int draw = 0; draw < draws; draw++) {
            fake_gpu_set_constants(host.gpu, 0, 1,
                                   (const float[]){(float)host.gpu->frame, (float)draw, 0, 0});
            fake_gpu_draw(host.gpu, &host.triangle);
        }
        host.now_us += FRAME_US;
        fake_gpu_swap(host.gpu);
    }
}

void host_capture(int draws) {
    shipcap_hook_trigger(host.hook);
    host_play(30, draws);
    shipcap_hook_flush(host.hook);
}

int host_file_count(void) {
    return walk_folder(host.root, false);
}

static FILE *open_file(const char *name, const char *mode) {
    char path[256];
    (void)snprintf(path, sizeof path, "%s/%s", host.folder, name);
    FILE *file = fopen(path, mode);
    ck_assert_msg(file, "cannot open %s", path);
    return file;
}

const char *host_read(const char *name, size_t *size) {
    FILE *file = open_file(name, "rb");
    struct stat status;
    ck_assert_int_eq(fstat(fileno(file), &status), 0);
    free(host.file);
    host.file = calloc(1, (size_t)status.st_size + 1);
    size_t length = fread(host.file, 1, (size_t)status.st_size, file);
    (void)fclose(file);
    if (size)
        *size = length;
    return host.file;
}

const shipcap_capture_info *host_open(int number) {
    char name[64];
    (void)snprintf(name, sizeof name, "xenia_ship_capture_%04d.shipcap", number);
    size_t size;
    const char *bytes = host_read(name, &size);
    shipcap_capture_error error;
    shipcap_capture_close(host.capture);
    host.capture = shipcap_capture_open(bytes, size, &error);
    ck_assert_msg(host.capture, "%s", error.message);
    ck_assert(!shipcap_capture_get_info(host.capture)->cut_off);
    return shipcap_capture_get_info(host.capture);
}

void host_write(const char *name, const char *text) {
    FILE *file = open_file(name, "wb");
    ck_assert_int_ge(fputs(text, file), 0);
    ck_assert_int_eq(fclose(file), 0);
}
