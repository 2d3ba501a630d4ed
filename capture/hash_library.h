// xxHash, compiled into the file that includes this: the host's copy inside Xenia, the system's elsewhere.
#ifndef SHIPCAP_HASH_LIBRARY_H
#define SHIPCAP_HASH_LIBRARY_H

#define XXH_INLINE_ALL

// clang-tidy is given the declarations alone, since it is not to judge xxHash's code.
#if defined(__clang_analyzer__)
#undef XXH_INLINE_ALL
#include <xxhash.h>
#elif defined(_MSC_VER) && !defined(__has_include)
#include "third_party/xxhash/xxhash.h"
#elif __has_include("third_party/xxhash/xxhash.h")
#include "third_party/xxhash/xxhash.h"
#else
#include <xxhash.h>
#endif

#endif
