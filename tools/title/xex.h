// The XEX2 container, unencrypted and uncompressed, round a minimal PE image.
#ifndef SHIPCAP_TITLE_XEX_H
#define SHIPCAP_TITLE_XEX_H

#include "tools/title/blob.h"

// Guest virtual addresses.
#define XEX_CODE_ADDRESS 0x82010000U
#define XEX_DATA_ADDRESS 0x82020000U

typedef enum {
    MM_ALLOCATE_PHYSICAL_MEMORY_EX,
    VD_INITIALIZE_RING_BUFFER,
    VD_ENABLE_RING_BUFFER_RPTR_WRITE_BACK,
    VD_SWAP,
    KE_DELAY_EXECUTION_THREAD,
    IMPORT_COUNT
} Import;

// Where code calls a kernel function.
uint32_t xex_thunk_address(Import import);
// The program starts at the first word of `code`. The caller frees the result.
Blob xex_file(const Blob *code, const Blob *data);

#endif
