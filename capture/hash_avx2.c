// A second copy of xxHash, built for AVX2 by pragmas because Xenia's build has no flags for single files.
// MSVC needs none: it accepts any intrinsic.
#include "hash.h"

#ifdef SHIPCAP_HASH_HAS_AVX2

// The system's headers come before the pragmas, so that their inline functions keep their own targets.
#include <immintrin.h>
#include <stdlib.h>
#include <string.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx2")
#endif

#define XXH_VECTOR 2 // XXH_AVX2
#include "hash_library.h"

static uint64_t hash_with_avx2(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

#if defined(__clang__)
#pragma clang attribute pop
#endif

uint64_t shipcap_hash_avx2(const void *bytes, size_t size) {
    // Guest buffers are seldom in the cache, and xxHash looks too short a way ahead to keep memory busy.
    // Asking for as much as the first cache holds nearly halves the time.
    enum { CACHE_LINE = 64, PREFETCH_BYTES = 32 * 1024 };
    for (size_t at = 0; at < size && at < PREFETCH_BYTES; at += CACHE_LINE)
        _mm_prefetch((const char *)bytes + at, _MM_HINT_T0);
    return hash_with_avx2(bytes, size);
}

#endif
