// Xenia's names for what the shared glue needs.
#ifndef SHIPCAP_HOST_H
#define SHIPCAP_HOST_H

#include "xenia/base/cvar.h"
#include "xenia/base/filesystem.h"
#include "xenia/base/logging.h"
#include "xenia/ui/window.h"

#define SHIPCAP_DEFINE_PATH(name, value, help) DEFINE_path(name, value, help, "Shipcap")
#define SHIPCAP_DEFINE_NUMBER(name, value, help) DEFINE_uint32(name, value, help, "Shipcap")
#define SHIPCAP_PATH(name) cvars::name
#define SHIPCAP_NUMBER(name) cvars::name

namespace shipcap {

namespace ui = xe::ui;
using xe::path_to_utf8;

inline void write_log(const std::string &text, bool is_trouble) {
    if (is_trouble) {
        XELOGW("{}", text);
    } else {
        XELOGI("{}", text);
    }
}

} // namespace shipcap

#endif
