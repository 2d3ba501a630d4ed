// Xenia's own GPU traces (.xtr), as captures.
#ifndef SHIPCAP_TRACE_TRACE_H
#define SHIPCAP_TRACE_TRACE_H

#include "capture/shipcap_recorder.h"
#include "correlator/base/platform.h"

// True also for a trace of an unknown version, which trace_replay then names. Never true for text.
bool trace_detect(const struct mapping *file);

// Plays the trace into a new recorder, which the caller finishes and destroys; it keeps nothing of `file`.
// `path` is for messages. Warns of what is left out, such as the last frame of a trace that was cut short.
shipcap_recorder *trace_replay(const char *path, const struct mapping *file, struct error *error);

#endif
