// What the correlator's tests share: a runner, scratch files, and a way to run the programs.
// Texts that are returned live in harness_pool(). A failure here fails the test.
#ifndef SHIPCAP_TESTS_HARNESS_H
#define SHIPCAP_TESTS_HARNESS_H

#include <check.h>
#include <stdbool.h>
#include <string.h>

#include "correlator/base/pool.h"

// NOLINTNEXTLINE(bugprone-sizeof-expression): arrays of pointers are meant too
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// Runs with `_i` from 0 to `count` - 1.
struct loop_test {
    const TTest *test;
    size_t count;
};

// Both return the exit status for main.
int harness_run(const char *name, const TTest *const tests[], size_t count);
int harness_run_loops(const char *name, const TTest *const tests[], size_t count,
                      const struct loop_test loops[], size_t loop_count);

// Lives as long as the running test.
struct pool *harness_pool(void);
#define FORMAT(...) pool_format(harness_pool(), __VA_ARGS__)

// A path in the running test's own folder, which starts empty and is removed even if the test fails.
const char *scratch_path(const char *name);
// Both make the folders in `name`, and return the path.
const char *scratch_write(const char *name, const char *text);
const char *scratch_write_bytes(const char *name, const void *bytes, size_t size);
const char *read_text(const char *path);

struct run {
    int status; // 128 + N after signal N
    const char *out, *err;
};

// Runs $SHIPCAP_BUILD/arguments[0]. The list ends in NULL. `input` is a file for standard input, or NULL.
struct run run_program(const char *input, const char *const arguments[]);
#define RUN(...) run_program(NULL, (const char *const[]){__VA_ARGS__, NULL})

void assert_contains_at(const char *text, const char *part, bool wanted, const char *file, int line);
#define ASSERT_CONTAINS(text, part) assert_contains_at(text, part, true, __FILE__, __LINE__)
#define ASSERT_LACKS(text, part) assert_contains_at(text, part, false, __FILE__, __LINE__)

#endif
