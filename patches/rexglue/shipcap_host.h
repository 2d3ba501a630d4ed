// ReXGlue's names for what the shared glue needs.
#ifndef SHIPCAP_HOST_H
#define SHIPCAP_HOST_H

#include <rex/cvar.h>
#include <rex/filesystem.h>
#include <rex/logging.h>
#include <rex/ui/window.h>

#define SHIPCAP_DEFINE_PATH(name, value, help) \
    REXCVAR_DEFINE_STRING(name, value, "Shipcap", help).lifecycle(rex::cvar::Lifecycle::kRequiresRestart)
#define SHIPCAP_DEFINE_NUMBER(name, value, help) \
    REXCVAR_DEFINE_UINT32(name, value, "Shipcap", help).lifecycle(rex::cvar::Lifecycle::kRequiresRestart)
#define SHIPCAP_PATH(name) rex::to_path(REXCVAR_GET(name))
#define SHIPCAP_NUMBER(name) REXCVAR_GET(name)

namespace shipcap {

namespace ui = rex::ui;
using rex::path_to_utf8;

inline void write_log(const std::string &text, bool is_trouble) {
    if (is_trouble) {
        REXLOG_WARN("{}", text);
    } else {
        REXLOG_INFO("{}", text);
    }
}

} // namespace shipcap

#endif
