#ifndef SHIPCAP_HASH_H
#define SHIPCAP_HASH_H

#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) || defined(_M_X64)
#define SHIPCAP_HASH_HAS_AVX2
#endif

// XXH3-64 with seed 0, by the fastest path that this processor has.
uint64_t shipcap_hash(const void *bytes, size_t size);

// The same, on x86-64 processors with AVX2 only.
uint64_t shipcap_hash_avx2(const void *bytes, size_t size);

#endif
