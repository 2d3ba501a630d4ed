// What the lines inserted into ReXGlue's window call, on the UI thread.
#ifndef SHIPCAP_REXGLUE_H
#define SHIPCAP_REXGLUE_H

#include <rex/ui/window.h>

namespace shipcap {

// Each port makes its own window, so the hook takes the first that is given a presenter.
void attach(rex::ui::Window &window);

// Call for every window that is destroyed.
void detach(const rex::ui::Window &window);

} // namespace shipcap

#endif
