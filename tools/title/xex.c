#include "tools/title/xex.h"

#include <stdlib.h>

#define IMAGE_ADDRESS 0x82000000U
#define IMPORT_TABLE_ADDRESS 0x82001000U
#define THUNKS_ADDRESS 0x82018000U

enum { PAGE_SIZE = 0x10000, THUNK_SIZE = 16 };

// Offsets in the file.
enum {
    SECURITY_INFO = 0x100,
    FILE_FORMAT = 0x400,
    EXECUTION_INFO = 0x420,
    TLS_INFO = 0x440,
    IMPORTS = 0x500,
    HEADER_SIZE = 0x1000
};

// In xboxkrnl.exe.
static const uint32_t ORDINALS[IMPORT_COUNT] = {
    [MM_ALLOCATE_PHYSICAL_MEMORY_EX] = 0xBA,
    [VD_INITIALIZE_RING_BUFFER] = 0x1C3,
    [VD_ENABLE_RING_BUFFER_RPTR_WRITE_BACK] = 0x1B6,
    [VD_SWAP] = 0x25B,
    [KE_DELAY_EXECUTION_THREAD] = 0x5A,
};

uint32_t xex_thunk_address(Import import) {
    return THUNKS_ADDRESS + THUNK_SIZE * (uint32_t)import;
}

static void words_at(Blob *blob, size_t offset, const uint32_t *words, size_t count) {
    blob_pad(blob, offset);
    blob_words(blob, words, count);
}

// PE headers are little-endian, even here.
static void little_words_at(Blob *image, size_t offset, const uint32_t *words, size_t count) {
    blob_pad(image, offset);
    for (size_t i = 0; i < 4 * count; i++)
        blob_append(image, &(uint8_t){(uint8_t)(words[i / 4] >> 8 * (i % 4))}, 1);
}

static void add_pe_headers(Blob *image) {
    enum { PE = 0x80, OPTIONAL = PE + 24, OPTIONAL_SIZE = 224, SECTION = OPTIONAL + OPTIONAL_SIZE };
    enum {
        POWERPC_BIG_ENDIAN = 0x1F2,
        EXECUTABLE_32_BIT = 0x102,
        PE32 = 0x10B,
        XBOX = 14,
        RUNNABLE_CODE = 0x60000020
    };
    blob_append(image, "MZ\x90", 3);
    little_words_at(image, 0x3C, WORDS(PE));
    little_words_at(image, PE,
                    WORDS('P' | 'E' << 8, POWERPC_BIG_ENDIAN | 1 << 16, 0, 0, 0,
                          OPTIONAL_SIZE | EXECUTABLE_32_BIT << 16, PE32));
    little_words_at(image, OPTIONAL + 28, WORDS(IMAGE_ADDRESS));
    little_words_at(image, OPTIONAL + 68, WORDS(XBOX));
    blob_pad(image, SECTION);
    blob_append(image, ".text", 5);
    uint32_t start = XEX_CODE_ADDRESS - IMAGE_ADDRESS;
    little_words_at(image, SECTION + 8, WORDS(PAGE_SIZE, start, PAGE_SIZE, start, 0, 0, 0, RUNNABLE_CODE));
}

static Blob build_image(const Blob *code, const Blob *data) {
    enum { MTCTR_R11 = 0x7D6903A6, BCTR = 0x4E800420 };
    Blob image = {0};
    add_pe_headers(&image);
    words_at(&image, IMPORT_TABLE_ADDRESS - IMAGE_ADDRESS, ORDINALS, IMPORT_COUNT);
    blob_pad(&image, XEX_CODE_ADDRESS - IMAGE_ADDRESS);
    blob_append_blob(&image, code);
    // The loader rewrites each thunk's first two words.
    for (Import import = 0; import < IMPORT_COUNT; import++)
        words_at(&image, xex_thunk_address(import) - IMAGE_ADDRESS,
                 WORDS(1 << 24 | ORDINALS[import], 2 << 24 | ORDINALS[import], MTCTR_R11, BCTR));
    blob_pad(&image, XEX_DATA_ADDRESS - IMAGE_ADDRESS);
    blob_append_blob(&image, data);
    blob_align(&image, PAGE_SIZE);
    return image;
}

static void add_directory(Blob *file) {
    static const uint32_t ENTRIES[][2] = {
        {0x3FF, FILE_FORMAT},      {0x10100, XEX_CODE_ADDRESS}, // entry point
        {0x10201, IMAGE_ADDRESS},  {0x103FF, IMPORTS},
        {0x20104, TLS_INFO},       {0x20200, 0x40000}, // stack size
        {0x40006, EXECUTION_INFO},
    };
    enum { TITLE_MODULE = 1 };
    blob_append(file, "XEX2", 4);
    blob_words(file, WORDS(TITLE_MODULE, HEADER_SIZE, 0, SECURITY_INFO, COUNT_OF(ENTRIES)));
    for (size_t i = 0; i < COUNT_OF(ENTRIES); i++)
        blob_words(file, ENTRIES[i], 2);
}

// Signatures and digests stay zero: Xenia does not check them.
static void add_security_info(Blob *file, uint32_t image_size) {
    enum { CODE = 1, DATA = 2, READ_ONLY = 3, RUNS = 0x184, RUN_SIZE = 24, ANY = -1 };
    const uint32_t runs[] = {1 << 4 | READ_ONLY, 1 << 4 | CODE, (image_size / PAGE_SIZE - 2) << 4 | DATA};
    words_at(file, SECURITY_INFO, WORDS(RUNS + RUN_SIZE * COUNT_OF(runs), image_size));
    words_at(file, SECURITY_INFO + 0x110, WORDS(IMAGE_ADDRESS));
    words_at(file, SECURITY_INFO + 0x178,
             WORDS((uint32_t)ANY, (uint32_t)ANY, COUNT_OF(runs))); // region, media
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        words_at(file, SECURITY_INFO + RUNS + RUN_SIZE * i, &runs[i], 1);
}

// Each function has two records: its slot in the import table, and its thunk.
static void add_imports(Blob *file) {
    static const char NAMES[16] = "xboxkrnl.exe";
    enum { RECORD_COUNT = 2 * IMPORT_COUNT, RECORDS = 0x28, LIBRARY_SIZE = RECORDS + 4 * RECORD_COUNT };
    words_at(file, IMPORTS, WORDS(12 + sizeof NAMES + LIBRARY_SIZE, sizeof NAMES, 1));
    blob_append(file, NAMES, sizeof NAMES);
    size_t library = file->size;
    blob_word(file, LIBRARY_SIZE);
    words_at(file, library + RECORDS - 4, WORDS(RECORD_COUNT));
    for (Import import = 0; import < IMPORT_COUNT; import++)
        blob_words(file, WORDS(IMPORT_TABLE_ADDRESS + 4 * import, xex_thunk_address(import)));
}

Blob xex_file(const Blob *code, const Blob *data) {
    Blob image = build_image(code, data), file = {0};
    add_directory(&file);
    add_security_info(&file, (uint32_t)image.size);
    words_at(&file, FILE_FORMAT, WORDS(8, 0));                    // its size; no encryption or compression
    words_at(&file, EXECUTION_INFO, WORDS(0, 0, 0, 0, 0x101, 0)); // no title id; disc 1 of 1
    words_at(&file, TLS_INFO, WORDS(64, 0, 0, 0));                // slots; no data
    add_imports(&file);
    blob_pad(&file, HEADER_SIZE);
    blob_append_blob(&file, &image);
    free(image.bytes);
    return file;
}
