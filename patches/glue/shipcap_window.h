// Starts the hook, with the host's settings, and joins it to a window. All of it belongs to the UI thread.
#ifndef SHIPCAP_WINDOW_H
#define SHIPCAP_WINDOW_H

#include <filesystem>
#include <functional>
#include <string>

#include "shipcap_host.h"

namespace shipcap {

// Puts a message on the screen. Called from any thread, until the process ends.
using ShowNotice = std::function<void(const std::string &text, bool is_trouble)>;

// Call once. A relative shipcap_folder starts at `root`.
void start(ui::Window &window, const std::filesystem::path &root, ShowNotice show);

// Waits for the captures that are being saved. Call only after start().
void flush();

} // namespace shipcap

#endif
