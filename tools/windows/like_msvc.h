// Read before each of the hook's files, so that clang takes the branches that MSVC would, and refuses the
// extensions that -pedantic-errors lets by. MinGW's headers need those, and so come first.
#pragma GCC system_header

#define WIN32_LEAN_AND_MEAN
#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <immintrin.h>
#include <io.h>
#include <process.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

#undef __GNUC__
#undef __clang__
#undef __x86_64__
#undef __BYTE_ORDER__
#undef __has_attribute
#undef __has_builtin

#pragma GCC poison __attribute__ __extension__ __typeof__ __auto_type __asm__ __thread __int128 __restrict__
#pragma GCC poison __builtin_expect __builtin_unreachable __builtin_prefetch __builtin_cpu_supports
#pragma GCC poison __builtin_bswap16 __builtin_bswap32 __builtin_bswap64 __builtin_popcount
#pragma GCC poison __builtin_popcountll __builtin_clz __builtin_clzll __builtin_ctz __builtin_ctzll
#pragma GCC poison __builtin_add_overflow __builtin_mul_overflow
// Parts of C11 that MSVC lacks or keeps behind a flag, and POSIX names that only MinGW has.
#pragma GCC poison _Atomic _Complex aligned_alloc ssize_t pthread_t strcasecmp strncasecmp PATH_MAX
#pragma GCC poison ftruncate usleep opendir gettimeofday clock_gettime
