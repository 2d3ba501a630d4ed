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
    return hash_with_avx2(bytes, size);
}

#endif
