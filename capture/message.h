#ifndef SHIPCAP_MESSAGE_H
#define SHIPCAP_MESSAGE_H

#include "shipcap_hook.h"

// Formats a message, as one line whatever a path holds, and gives it to the host. It allocates nothing.
#ifdef __GNUC__
__attribute__((format(printf, 3, 4)))
#endif
void shipcap_say(const shipcap_hook_params *params, shipcap_message_kind kind, const char *format, ...);

#endif
