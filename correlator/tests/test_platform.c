#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "correlator/base/platform.h"
#include "correlator/tests/harness.h"

static bool write_text(FILE *out, void *text, struct error *error) {
    fputs(text, out);
    return strcmp(text, "half") != 0 || FAIL(error, "gave up");
}

static size_t files_in_scratch(void) {
    struct stat status;
    const char *temporary = scratch_path(FORMAT(".shipcap-%d-0.tmp", getpid()));
    text_list names;
    struct error error;
    ck_assert(folder_list(harness_pool(), scratch_path(""), &names, &error));
    return names.count + (stat(temporary, &status) == 0);
}

START_TEST(maps_files_and_pipes) {
    struct mapping file;
    struct error error;
    ck_assert_str_eq(read_text(scratch_write("empty", "")), "");
    int ends[2];
    ck_assert(pipe(ends) == 0 && write(ends[1], "piped", 5) == 5 && close(ends[1]) == 0);
    ck_assert_int_eq(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    ck_assert_str_eq(read_text("-"), "piped");
    ck_assert(!file_map(scratch_path("absent"), &file, &error));
    ASSERT_CONTAINS(error.text, "absent: cannot open: No such file");
    ck_assert(!file_map(scratch_path(""), &file, &error));
    ASSERT_CONTAINS(error.text, "is a folder");
}
END_TEST

START_TEST(replacing_keeps_links_and_permissions) {
    const char *target = scratch_write("target", "old"), *link = scratch_path("link");
    struct error error;
    struct stat status;
    ck_assert(chmod(target, 0640) == 0 && symlink("target", link) == 0);
    ck_assert(file_replace(link, write_text, "new", &error));
    ck_assert_str_eq(read_text(target), "new");
    ck_assert(lstat(link, &status) == 0 && S_ISLNK(status.st_mode));
    ck_assert(stat(target, &status) == 0 && (status.st_mode & 0777) == 0640);
    ck_assert_uint_eq(files_in_scratch(), 2);
}
END_TEST

START_TEST(a_failed_write_leaves_the_file_whole) {
    const char *path = scratch_write("table", "old");
    struct error error;
    ck_assert(!file_replace(path, write_text, "half", &error));
    struct rlimit before;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &before), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max}); // stands in for a full disk
    bool written = file_replace(path, write_text, "more than fits", &error);
    setrlimit(RLIMIT_FSIZE, &before);
    ck_assert(!written);
    ASSERT_CONTAINS(error.text, "table: cannot write: File too large");
    ck_assert_str_eq(read_text(path), "old");
    ck_assert_uint_eq(files_in_scratch(), 1);
}
END_TEST

START_TEST(lists_and_creates_folders) {
    struct error error;
    text_list names;
    scratch_write("b", "");
    scratch_write(".hidden", "");
    ck_assert(folder_create(scratch_path("a/deep/er"), &error));
    ck_assert_int_eq(path_kind(scratch_path("a/deep/er")), PATH_FOLDER);
    ck_assert(!folder_create(scratch_path("b/c"), &error));
    ck_assert(folder_list(harness_pool(), scratch_path(""), &names, &error));
    ck_assert_uint_eq(names.count, 2);
    ck_assert_str_eq(FORMAT("%s %s", names.items[0], names.items[1]), "a b");
}
END_TEST

static void count_call(void *calls, size_t index) {
    atomic_fetch_add((atomic_int *)calls + index, 1);
}

static void run_inner(void *calls, size_t index) {
    run_parallel(10, count_call, (atomic_int *)calls + 10 * index);
}

START_TEST(nested_jobs_each_run_once) {
    atomic_int calls[100] = {0};
    run_parallel(0, count_call, calls);
    run_parallel(10, run_inner, calls);
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        ck_assert_int_eq(calls[i], 1);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {maps_files_and_pipes, replacing_keeps_links_and_permissions,
                                  a_failed_write_leaves_the_file_whole, lists_and_creates_folders,
                                  nested_jobs_each_run_once};
    return harness_run("platform", tests, COUNT_OF(tests));
}
