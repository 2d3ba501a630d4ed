#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): for nftw
#include "correlator/tests/harness.h"

#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "correlator/base/platform.h"

extern char **environ;

enum { TIMEOUT_SECONDS = 300 };

// Check's tests and fixtures take no argument.
static struct {
    const char *root, *folder;
    struct pool *pool;
} current;

static void begin_test(void) {
    current.pool = pool_create();
    current.folder = mkdtemp(FORMAT("%s/XXXXXX", current.root));
    ck_assert_ptr_nonnull(current.folder);
}

static void end_test(void) {
    pool_destroy(current.pool);
}

static int remove_item(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int harness_run_loops(const char *name, const TTest *const tests[], size_t count,
                      const struct loop_test loops[], size_t loop_count) {
    char root[] = "/tmp/shipcap-test-XXXXXX";
    if (!(current.root = mkdtemp(root))) {
        perror(root);
        return EXIT_FAILURE;
    }
    TCase *group = tcase_create(name);
    tcase_set_timeout(group, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(group, begin_test, end_test);
    for (size_t i = 0; i < count; i++)
        tcase_add_test(group, tests[i]);
    for (size_t i = 0; i < loop_count; i++)
        tcase_add_loop_test(group, loops[i].test, 0, (int)loops[i].count);
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, group);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    nftw(root, remove_item, 16, FTW_DEPTH | FTW_PHYS);
    current.root = NULL;
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

int harness_run(const char *name, const TTest *const tests[], size_t count) {
    return harness_run_loops(name, tests, count, NULL, 0);
}

struct pool *harness_pool(void) {
    return current.pool;
}

const char *scratch_path(const char *name) {
    return FORMAT("%s/%s", current.folder, name);
}

const char *scratch_write_bytes(const char *name, const void *bytes, size_t size) {
    const char *path = scratch_path(name);
    struct error error;
    ck_assert_msg(folder_create(path_beside(current.pool, path, "."), &error), "%s", error.text);
    FILE *out = fopen(path, "wb");
    ck_assert_msg(out, "cannot write %s", path);
    ck_assert_uint_eq(fwrite(bytes, 1, size, out), size);
    ck_assert_int_eq(fclose(out), 0);
    return path;
}

const char *scratch_write(const char *name, const char *text) {
    return scratch_write_bytes(name, text, strlen(text));
}

const char *read_text(const char *path) {
    struct mapping file;
    struct error error;
    ck_assert_msg(file_map(path, &file, &error), "%s", error.text);
    char *text = memcpy(POOL_NEW(current.pool, char, file.size + 1), file.bytes, file.size);
    file_unmap(&file);
    return text;
}

struct run run_program(const char *input, const char *const arguments[]) {
    const char *build = getenv("SHIPCAP_BUILD");
    const char *program = FORMAT("%s/%s", build ? build : "build", arguments[0]);
    const char *out = scratch_write(".out", ""), *err = scratch_write(".err", "");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, input ? input : scratch_write(".in", ""), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, out, O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 2, err, O_WRONLY, 0);
    pid_t child;
    int status = posix_spawn(&child, program, &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    ck_assert_msg(status == 0, "cannot run %s: %s", program, strerror(status));
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return (struct run){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_text(out),
                        read_text(err)};
}

void assert_contains_at(const char *text, const char *part, bool wanted, const char *file, int line) {
    // Check refuses messages of more than 4 KB.
    ck_assert_msg((strstr(text, part) != NULL) == wanted, "%s:%d: %s \"%.500s\" in:\n%.3000s", file, line,
                  wanted ? "no" : "unwanted", part, text);
}
