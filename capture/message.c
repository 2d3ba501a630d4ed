#include "message.h"

#include "platform.h"

#include <stdarg.h>

void shipcap_say(const shipcap_hook_params *params, shipcap_message_kind kind, const char *format, ...) {
    char text[SHIPCAP_PATH_MAX + 512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7F)
            *c = '?';
    if (params->message)
        params->message(params->user, kind, text);
    else
        (void)fprintf(stderr, "shipcap: %s\n", text);
}
