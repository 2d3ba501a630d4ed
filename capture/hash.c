#include "hash.h"

#include "hash_library.h"
#include "platform.h"

uint64_t shipcap_hash(const void *bytes, size_t size) {
#ifdef SHIPCAP_HASH_HAS_AVX2
    // XXH3 has no vector path for 240 bytes or fewer.
    if (size > 240 && shipcap_cpu_has_avx2())
        return shipcap_hash_avx2(bytes, size);
#endif
    return XXH3_64bits(bytes, size);
}
