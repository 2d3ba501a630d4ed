// One press of F10, with no emulator.
#ifndef SHIPCAP_TITLE_BURST_H
#define SHIPCAP_TITLE_BURST_H

#include "tools/title/render.h"

// Plays the loop from `first_frame` into the capture hook, which saves its default burst in `folder`.
void burst_capture(const Rendering *rendering, int first_frame, const char *folder);

#endif
