#include "correlator/base/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MAX_THREADS = 16, MAX_LINKS = 40 };

// MSYS2 is a Cygwin, whose calls also take paths such as C:\ships\e106.yaml.
#ifdef __CYGWIN__
#define TAKES_WINDOWS_PATHS true
#else
#define TAKES_WINDOWS_PATHS false
#endif

static bool fail_on(const char *path, const char *action, struct error *error) {
    return FAIL(error, "%s: cannot %s: %s", path, action, strerror(errno));
}

static bool map_regular(const char *path, int descriptor, struct mapping *mapping, struct error *error) {
    off_t size = lseek(descriptor, 0, SEEK_END);
    const char *bytes = size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, descriptor, 0) : "";
    if (size < 0 || bytes == MAP_FAILED) // NOLINT(performance-no-int-to-ptr)
        return fail_on(path, "read", error);
    *mapping = (struct mapping){bytes, (size_t)size};
    return true;
}

static bool copy_stream(const char *path, int descriptor, FILE *copy, struct error *error) {
    char buffer[64 * 1024];
    for (ssize_t size; (size = read(descriptor, buffer, sizeof buffer)) != 0;) {
        if (size < 0 && errno != EINTR)
            return fail_on(path, "read", error);
        if (size > 0 && (fwrite(buffer, (size_t)size, 1, copy) != 1 || fflush(copy) != 0))
            return fail_on(path, "copy to a temporary file", error);
    }
    return true;
}

static bool map_descriptor(const char *path, int descriptor, struct mapping *mapping, struct error *error) {
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return fail_on(path, "open", error);
    if (S_ISDIR(status.st_mode))
        return FAIL(error, "%s: is a folder, not a file", path);
    if (S_ISREG(status.st_mode))
        return map_regular(path, descriptor, mapping, error);
    if (S_ISCHR(status.st_mode) && descriptor != STDIN_FILENO) // may never end
        return FAIL(error, "%s: is a device, not a file", path);
    FILE *copy = tmpfile();
    if (!copy)
        return fail_on(path, "copy to a temporary file", error);
    bool ok = copy_stream(path, descriptor, copy, error) && map_regular(path, fileno(copy), mapping, error);
    fclose(copy);
    return ok;
}

bool file_map(const char *path, struct mapping *mapping, struct error *error) {
    *mapping = (struct mapping){0};
    if (strcmp(path, "-") == 0)
        return map_descriptor("standard input", STDIN_FILENO, mapping, error);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = map_descriptor(path, descriptor, mapping, error);
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

bool file_size(const char *path, uint64_t *size, struct error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_on(path, "open", error);
    *size = (uint64_t)status.st_size;
    return S_ISREG(status.st_mode) || FAIL(error, "%s: is not an ordinary file", path);
}

static size_t into_page(uint64_t offset) {
    return (size_t)(offset % (uint64_t)sysconf(_SC_PAGESIZE));
}

bool file_map_range(const char *path, uint64_t offset, size_t size, struct mapping *mapping,
                    struct error *error) {
    *mapping = (struct mapping){0};
    uint64_t whole = 0;
    if (!file_size(path, &whole, error))
        return false;
    if (offset > whole || size > whole - offset)
        return FAIL(error, "%s: offset 0x%" PRIX64 ": the file ends within the next %zu bytes", path, offset,
                    size);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_on(path, "open", error);
    size_t lead = size ? into_page(offset) : 0;
    const char *bytes =
        size ? mmap(NULL, lead + size, PROT_READ, MAP_PRIVATE, descriptor, (off_t)(offset - lead)) : "";
    bool ok = bytes != MAP_FAILED || fail_on(path, "read", error); // NOLINT(performance-no-int-to-ptr)
    close(descriptor);
    if (ok)
        *mapping = (struct mapping){bytes + lead, size};
    return ok;
}

void file_unmap(struct mapping *mapping) {
    size_t lead = into_page((uintptr_t)mapping->bytes);
    if (mapping->size)
        munmap((void *)(mapping->bytes - lead), lead + mapping->size);
    *mapping = (struct mapping){0};
}

bool path_is_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool path_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

enum path_kind path_kind(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return PATH_ABSENT;
    return S_ISDIR(status.st_mode) ? PATH_FOLDER : PATH_FILE;
}

static bool is_separator(char c) {
    return c == '/' || (TAKES_WINDOWS_PATHS && c == '\\');
}

static bool is_absolute(const char *path) {
    return is_separator(path[0]) ||
           (TAKES_WINDOWS_PATHS && path[0] && path[1] == ':' && is_separator(path[2]));
}

const char *path_beside(struct pool *pool, const char *path, const char *name) {
    size_t kept = is_absolute(name) ? 0 : strlen(path);
    while (kept && !is_separator(path[kept - 1]))
        kept--;
    return pool_format(pool, "%.*s%s", (int)kept, path, name);
}

// Unlike realpath, this follows a link to a file that does not exist yet.
static const char *follow_links(struct pool *pool, const char *path) {
    for (int i = 0; i < MAX_LINKS; i++) {
        char target[PATH_MAX] = "";
        if (readlink(path, target, sizeof target - 1) < 0)
            break;
        path = path_beside(pool, path, target);
    }
    return path;
}

static int open_folder_of(const char *path) {
    struct pool *pool = pool_create();
    int descriptor = open(path_beside(pool, follow_links(pool, path), "."), O_RDONLY | O_CLOEXEC);
    pool_destroy(pool);
    return descriptor;
}

// Not mkstemp, whose files ignore the umask.
static FILE *create_temporary(struct pool *pool, const char *target, const char **temporary) {
    for (unsigned attempt = 0;; attempt++) {
        *temporary = path_beside(pool, target, pool_format(pool, ".shipcap-%d-%u.tmp", getpid(), attempt));
        FILE *out = fopen(*temporary, "wbx");
        if (out || errno != EEXIST)
            return out;
    }
}

static bool replace_target(struct pool *pool, const char *path, file_writer *write, void *context,
                           struct error *error) {
    const char *target = follow_links(pool, path), *temporary;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return FAIL(error, "%s: cannot write: it is not an ordinary file", path);
    if (exists ? access(target, W_OK) != 0 : errno != ENOENT)
        return fail_on(path, "write", error);
    FILE *out = create_temporary(pool, target, &temporary);
    if (!out)
        return fail_on(path, "write", error);
    if (exists) // fails only where the file system has no permissions
        fchmod(fileno(out), old.st_mode & 0777);
    bool ok = write(out, context, error);
    if (ok && (fflush(out) != 0 || ferror(out) || fsync(fileno(out)) != 0))
        ok = fail_on(path, "write", error);
    if (fclose(out) != 0 && ok)
        ok = fail_on(path, "write", error);
    if (ok && rename(temporary, target) != 0)
        ok = fail_on(path, "replace", error);
    if (!ok)
        unlink(temporary);
    return ok;
}

bool file_replace(const char *path, file_writer *write, void *context, struct error *error) {
    struct pool *pool = pool_create();
    bool ok = replace_target(pool, path, write, context, error);
    pool_destroy(pool);
    int folder = ok ? open_folder_of(path) : -1;
    if (folder >= 0) { // makes the rename last through a power cut
        fsync(folder);
        close(folder);
    }
    return ok;
}

// The folder is locked, because a lock on the file would be lost when it is replaced.
bool file_lock(const char *path, struct file_lock *lock, struct error *error) {
    lock->descriptor = open_folder_of(path);
    if (lock->descriptor < 0)
        return fail_on(path, "open its folder", error);
    while (flock(lock->descriptor, LOCK_EX) != 0) {
        if (errno != EINTR) {
            fail_on(path, "lock its folder", error);
            file_unlock(lock);
            return false;
        }
    }
    return true;
}

void file_unlock(struct file_lock *lock) {
    if (lock->descriptor >= 0)
        close(lock->descriptor);
    lock->descriptor = -1;
}

bool folder_list(struct pool *pool, const char *path, text_list *names, struct error *error) {
    *names = (text_list){0};
    DIR *folder = opendir(path);
    if (!folder)
        return fail_on(path, "open the folder", error);
    for (const struct dirent *item; (item = readdir(folder));)
        if (item->d_name[0] != '.')
            LIST_ADD(pool, *names, pool_format(pool, "%s", item->d_name));
    closedir(folder);
    LIST_SORT(*names, compare_texts);
    return true;
}

bool folder_create(const char *path, struct error *error) {
    struct pool *pool = pool_create();
    char *prefix = pool_format(pool, "%s/", path);
    bool ok = true;
    for (char *slash = prefix; ok && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(prefix, 0777) != 0 && path_kind(prefix) != PATH_FOLDER)
            ok = fail_on(prefix, "create the folder", error);
    }
    pool_destroy(pool);
    return ok;
}

static bool has_table(struct pool *pool, const char *folder) {
    return path_kind(pool_format(pool, "%s/ship_placements.yaml", folder)) == PATH_FILE;
}

const char *data_folder(struct pool *pool) {
    const char *chosen = getenv("SHIPCAP_DATA");
    if (chosen && *chosen)
        return chosen;
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return NULL;
    const char *folder = path_beside(pool, program, "../share/shipcap");
    for (char *slash; !has_table(pool, folder); folder = pool_format(pool, "%s/data", program)) {
        if (!(slash = strrchr(program, '/')))
            return NULL;
        *slash = '\0';
    }
    return folder;
}

FILE *memory_stream(char **bytes, size_t *size) {
    return open_memstream(bytes, size);
}

bool is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

size_t core_count(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores < 1 ? 1 : cores > MAX_THREADS ? MAX_THREADS : (size_t)cores;
}

struct work {
    atomic_size_t next;
    size_t count;
    void (*job)(void *context, size_t index);
    void *context;
};

static void *take_jobs(void *argument) {
    struct work *work = argument;
    for (size_t index; (index = atomic_fetch_add(&work->next, 1)) < work->count;)
        work->job(work->context, index);
    return NULL;
}

// Each call has threads of its own and works too, so a job may call it, and a thread that fails to start
// costs only time.
void run_parallel(size_t count, void (*job)(void *context, size_t index), void *context) {
    struct work work = {0, count, job, context};
    pthread_t threads[MAX_THREADS];
    size_t started = 0, cores = count > 1 ? core_count() : 1;
    while (started + 1 < cores && started + 1 < count &&
           pthread_create(&threads[started], NULL, take_jobs, &work) == 0)
        started++;
    take_jobs(&work);
    while (started)
        pthread_join(threads[--started], NULL);
}

void *pages_reserve(size_t size) {
    void *pages =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pool_checked(pages == MAP_FAILED ? NULL : pages);
}

void pages_release(void *pages, size_t size) {
    munmap(pages, size);
}
