#include "correlator/base/text_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "correlator/base/spelling.h"

FILE *text_file_open(struct text_file *file) {
    return file->stream = pool_checked(memory_stream(&file->bytes, &file->size));
}

void text_file_close(struct pool *pool, struct text_file *file) {
    bool failed = ferror(file->stream);
    char *bytes = pool_checked(fclose(file->stream) != 0 || failed ? NULL : file->bytes);
    file->bytes = memcpy(pool_alloc(pool, file->size, 1), bytes, file->size);
    free(bytes);
}

bool text_file_may_write(const struct text_file *file, const char *path, struct error *error) {
    struct mapping old = {0};
    if (path_kind(path) == PATH_ABSENT)
        return true;
    bool read = file_map(path, &old, error),
         same = read && old.size == file->size && !memcmp(old.bytes, file->bytes, old.size);
    file_unmap(&old);
    return read &&
           (same || FAIL(error,
                         "%s: exists with other contents, and may have been edited; nothing is written. "
                         "Remove it, or choose another folder",
                         path));
}

static bool write_bytes(FILE *out, void *context, struct error *error) {
    const struct text_file *file = context;
    (void)error; // file_replace reports a failure to write
    fwrite(file->bytes, 1, file->size, out);
    return true;
}

bool text_file_write(const struct text_file *file, const char *path, struct error *error) {
    struct text_file copy = *file;
    return path_kind(path) != PATH_ABSENT || file_replace(path, write_bytes, &copy, error);
}

const char *file_stem(struct pool *pool, const char *text, struct map *taken) {
    size_t length = strlen(text) < 120 ? strlen(text) : 120;
    while ((text[length] & 0xC0) == 0x80)
        length--;
    char *stem = pool_format(pool, "%.*s", (int)length, text);
    for (char *at = stem; *at; at++)
        if (!(*at & 0x80) && !isalnum((unsigned char)*at) && (*at != '-' || at == stem))
            *at = '_';
    for (size_t number = 1;; number++) {
        const char *name = number > 1 ? pool_format(pool, "%s_%zu", stem, number) : stem;
        char *folded = pool_format(pool, "%s", name);
        for (char *at = folded; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        if (map_put(pool, taken, text_key(folded), 0) == NONE)
            return name;
    }
}
