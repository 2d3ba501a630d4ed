#include "correlator/base/message.h"

#include <stdarg.h>

#include "correlator/base/pool.h"

void error_set(struct error *error, enum status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
}

void say(FILE *out, const char *format, ...) {
    struct pool *pool = pool_create();
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    unsigned char *text = pool_alloc(pool, size, 1);
    va_start(arguments, format);
    vsnprintf((char *)text, size, format, arguments);
    va_end(arguments);

    char *line = pool_alloc(pool, size, 4), *end = line;
    for (const unsigned char *at = text; *at; at++) {
        // U+0080..U+009F are controls too: U+009B starts an escape sequence.
        bool high_control = at[0] == 0xC2 && at[1] >= 0x80 && at[1] <= 0x9F;
        if (high_control || *at < 0x20 || *at == 0x7F)
            end += sprintf(end, "\\x%02X", high_control ? *++at : *at);
        else
            *end++ = (char)*at;
    }
    *end++ = '\n';
    fwrite(line, 1, (size_t)(end - line), out);
    pool_destroy(pool);
}
