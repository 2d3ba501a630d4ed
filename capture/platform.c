#if !defined(_WIN32) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE // a host may build with a strict -std
#endif

#include "platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <direct.h>
#include <io.h>
#include <process.h>
#include <windows.h>
#else
#include <dirent.h>
#include <pthread.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#endif

// Regions are aligned to, and grow by, the size of a huge page.
#define REGION_STEP ((size_t)2 << 20)

struct shipcap_monitor {
#ifdef _WIN32
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
    HANDLE thread;
#else
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
#endif
    bool started;
    void (*run)(void *);
    void *argument;
};

#ifdef _WIN32

uint64_t shipcap_monotonic_us(void) {
    LARGE_INTEGER count;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)(count.QuadPart / rate.QuadPart * 1000000 +
                      count.QuadPart % rate.QuadPart * 1000000 / rate.QuadPart);
}

bool shipcap_cpu_has_avx2(void) {
    enum { AVX2_INSTRUCTIONS_AVAILABLE = 40 }; // older SDKs lack the name
    return IsProcessorFeaturePresent(AVX2_INSTRUCTIONS_AVAILABLE) != 0;
}

static void *reserve_pages(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_NOACCESS);
}

static bool commit_pages(void *pages, size_t size) {
    return VirtualAlloc(pages, size, MEM_COMMIT, PAGE_READWRITE) != NULL;
}

static void release_pages(void *pages, size_t size) {
    (void)size;
    VirtualFree(pages, 0, MEM_RELEASE);
}

static bool init_monitor(shipcap_monitor *monitor) {
    InitializeSRWLock(&monitor->lock);
    InitializeConditionVariable(&monitor->changed);
    return true;
}

static unsigned __stdcall run_thread(void *argument) {
    shipcap_monitor *monitor = argument;
    monitor->run(monitor->argument);
    return 0;
}

static bool start_thread(shipcap_monitor *monitor) {
    monitor->thread = (HANDLE)_beginthreadex(NULL, 0, run_thread, monitor, 0, NULL);
    return monitor->thread != NULL;
}

static void end_monitor(shipcap_monitor *monitor) {
    if (monitor->started) {
        WaitForSingleObject(monitor->thread, INFINITE);
        CloseHandle(monitor->thread);
    }
}

void shipcap_monitor_lock(shipcap_monitor *monitor) {
    AcquireSRWLockExclusive(&monitor->lock);
}

void shipcap_monitor_unlock(shipcap_monitor *monitor) {
    ReleaseSRWLockExclusive(&monitor->lock);
}

void shipcap_monitor_wait(shipcap_monitor *monitor) {
    SleepConditionVariableSRW(&monitor->changed, &monitor->lock, INFINITE, 0);
}

void shipcap_monitor_wake_all(shipcap_monitor *monitor) {
    WakeAllConditionVariable(&monitor->changed);
}

static bool widen(const char *path, wchar_t wide[SHIPCAP_PATH_MAX]) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, SHIPCAP_PATH_MAX) != 0;
}

int shipcap_folder_make(const char *path) {
    wchar_t wide[SHIPCAP_PATH_MAX];
    if (!widen(path, wide))
        return EILSEQ;
    return _wmkdir(wide) == 0 ? 0 : errno;
}

int shipcap_folder_list(const char *path, const char *prefix, shipcap_folder_visitor *visit, void *user) {
    char text[SHIPCAP_PATH_MAX];
    wchar_t pattern[SHIPCAP_PATH_MAX];
    if (snprintf(text, sizeof text, "%s/%s*", path, prefix) >= SHIPCAP_PATH_MAX)
        return ENAMETOOLONG;
    if (!widen(text, pattern))
        return EILSEQ;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        DWORD error = GetLastError();
        return error == ERROR_FILE_NOT_FOUND ? 0 : error == ERROR_ACCESS_DENIED ? EACCES : ENOENT;
    }
    do {
        // The pattern also matches short names, which are of no interest.
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, text, SHIPCAP_PATH_MAX, NULL, NULL) &&
            _strnicmp(text, prefix, strlen(prefix)) == 0)
            visit(user, text, (uint64_t)entry.nFileSizeHigh << 32 | entry.nFileSizeLow);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return 0;
}

int shipcap_file_create(const char *path, FILE **file) {
    wchar_t wide[SHIPCAP_PATH_MAX];
    if (!widen(path, wide))
        return EILSEQ;
    int descriptor =
        _wopen(wide, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
    if (descriptor < 0)
        return errno;
    *file = _fdopen(descriptor, "wb");
    if (*file)
        return 0;
    _close(descriptor);
    _wremove(wide);
    return EMFILE;
}

int shipcap_file_sync(FILE *file) {
    return fflush(file) == 0 && _commit(_fileno(file)) == 0 ? 0 : errno;
}

int shipcap_file_rename(const char *from, const char *to, const char *folder) {
    (void)folder;
    wchar_t wide_from[SHIPCAP_PATH_MAX];
    wchar_t wide_to[SHIPCAP_PATH_MAX];
    if (!widen(from, wide_from) || !widen(to, wide_to))
        return EILSEQ;
    if (MoveFileExW(wide_from, wide_to, MOVEFILE_WRITE_THROUGH))
        return 0;
    DWORD error = GetLastError();
    return error == ERROR_ALREADY_EXISTS || error == ERROR_FILE_EXISTS ? EEXIST : EACCES;
}

void shipcap_file_remove(const char *path) {
    wchar_t wide[SHIPCAP_PATH_MAX];
    if (widen(path, wide))
        _wremove(wide);
}

#else

uint64_t shipcap_monotonic_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

bool shipcap_cpu_has_avx2(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") != 0;
#else
    return false;
#endif
}

static void *reserve_pages(size_t size) {
    void *pages = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) // NOLINT(performance-no-int-to-ptr): the system's own macro
        return NULL;
#ifdef MADV_HUGEPAGE
    // Faults on small pages would cost more than the recording itself.
    madvise(pages, size, MADV_HUGEPAGE);
#endif
    return pages;
}

static bool commit_pages(void *pages, size_t size) {
    return mprotect(pages, size, PROT_READ | PROT_WRITE) == 0;
}

static void release_pages(void *pages, size_t size) {
    munmap(pages, size);
}

static bool init_monitor(shipcap_monitor *monitor) {
    if (pthread_mutex_init(&monitor->lock, NULL) != 0)
        return false;
    if (pthread_cond_init(&monitor->changed, NULL) == 0)
        return true;
    pthread_mutex_destroy(&monitor->lock);
    return false;
}

static void *run_thread(void *argument) {
    shipcap_monitor *monitor = argument;
    monitor->run(monitor->argument);
    return NULL;
}

static bool start_thread(shipcap_monitor *monitor) {
    return pthread_create(&monitor->thread, NULL, run_thread, monitor) == 0;
}

static void end_monitor(shipcap_monitor *monitor) {
    if (monitor->started)
        pthread_join(monitor->thread, NULL);
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
}

void shipcap_monitor_lock(shipcap_monitor *monitor) {
    pthread_mutex_lock(&monitor->lock);
}

void shipcap_monitor_unlock(shipcap_monitor *monitor) {
    pthread_mutex_unlock(&monitor->lock);
}

void shipcap_monitor_wait(shipcap_monitor *monitor) {
    pthread_cond_wait(&monitor->changed, &monitor->lock);
}

void shipcap_monitor_wake_all(shipcap_monitor *monitor) {
    pthread_cond_broadcast(&monitor->changed);
}

int shipcap_folder_make(const char *path) {
    return mkdir(path, 0777) == 0 ? 0 : errno;
}

int shipcap_folder_list(const char *path, const char *prefix, shipcap_folder_visitor *visit, void *user) {
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        struct stat status;
        if (strncmp(entry->d_name, prefix, strlen(prefix)) == 0 &&
            fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            visit(user, entry->d_name, (uint64_t)status.st_size);
    }
    closedir(folder);
    return 0;
}

int shipcap_file_create(const char *path, FILE **file) {
    *file = fopen(path, "wbxe");
    return *file ? 0 : errno;
}

int shipcap_file_sync(FILE *file) {
    return fflush(file) == 0 && fsync(fileno(file)) == 0 ? 0 : errno;
}

// Makes a new name last. Not every file system can, so a failure is no fault.
static void sync_folder(const char *path) {
    int folder = open(path, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

int shipcap_file_rename(const char *from, const char *to, const char *folder) {
    // rename() replaces, and link() fails on FAT, so an empty file of our own claims the name first.
    int claim = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (claim < 0)
        return errno;
    close(claim);
    if (rename(from, to) != 0) {
        int error = errno;
        unlink(to);
        return error;
    }
    sync_folder(folder);
    return 0;
}

void shipcap_file_remove(const char *path) {
    unlink(path);
}

#endif

static size_t whole_steps(size_t size) {
    return (size + REGION_STEP - 1) / REGION_STEP * REGION_STEP;
}

bool shipcap_region_reserve(shipcap_region *region, uint64_t size) {
    memset(region, 0, sizeof *region);
    size_t wanted = whole_steps(size < SIZE_MAX / 2 ? (size_t)size : SIZE_MAX / 2);
    for (; wanted >= REGION_STEP; wanted /= 2) {
        region->reserved = whole_steps(wanted);
        region->mapping = reserve_pages(region->reserved + REGION_STEP);
        if (region->mapping) {
            region->bytes =
                (unsigned char *)region->mapping + (REGION_STEP - (uintptr_t)region->mapping % REGION_STEP);
            return true;
        }
    }
    return false;
}

bool shipcap_region_commit(shipcap_region *region, uint64_t size) {
    if (size <= region->committed)
        return true;
    if (size > region->reserved)
        return false;
    size_t end = whole_steps((size_t)size);
    if (!commit_pages(region->bytes + region->committed, end - region->committed))
        return false;
    region->committed = end;
    return true;
}

void shipcap_region_release(shipcap_region *region) {
    if (region->mapping)
        release_pages(region->mapping, region->reserved + REGION_STEP);
}

shipcap_monitor *shipcap_monitor_create(void) {
    shipcap_monitor *monitor = calloc(1, sizeof *monitor);
    if (monitor && init_monitor(monitor))
        return monitor;
    free(monitor);
    return NULL;
}

bool shipcap_monitor_start(shipcap_monitor *monitor, void (*run)(void *), void *argument) {
    monitor->run = run;
    monitor->argument = argument;
    monitor->started = start_thread(monitor);
    return monitor->started;
}

void shipcap_monitor_destroy(shipcap_monitor *monitor) {
    if (monitor)
        end_monitor(monitor);
    free(monitor);
}
