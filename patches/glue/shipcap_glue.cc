// The hook's settings, key and log. What differs between hosts comes from their own shipcap_host.h.
#include "shipcap_glue.h"

#include <atomic>
#include <utility>

#include "shipcap_window.h"

SHIPCAP_DEFINE_PATH(shipcap_folder, "ship_captures", "Where ship captures go.");
SHIPCAP_DEFINE_NUMBER(shipcap_burst_frames, 4, "Frames that one press of F10 records, at most 256.");
SHIPCAP_DEFINE_NUMBER(shipcap_burst_ms, 500, "Milliseconds from the first frame of a burst to the last.");
SHIPCAP_DEFINE_NUMBER(shipcap_watch_seconds, 0,
                      "Record a frame this often, with no key. 0 turns watch mode off.");
SHIPCAP_DEFINE_NUMBER(shipcap_watch_budget_mib, 1024,
                      "Watch mode stops when the folder holds this many MiB of captures.");

namespace shipcap {
namespace {

class Host final : public ui::WindowListener, public ui::WindowInputListener {
  public:
    Host(ui::Window &window, const std::string &folder, ShowNotice show) : show_(std::move(show)) {
        shipcap_hook_params params = {};
        params.folder = folder.c_str();
        params.burst_frames = SHIPCAP_NUMBER(shipcap_burst_frames);
        params.burst_ms = SHIPCAP_NUMBER(shipcap_burst_ms);
        params.watch_seconds = SHIPCAP_NUMBER(shipcap_watch_seconds);
        params.watch_budget = uint64_t{SHIPCAP_NUMBER(shipcap_watch_budget_mib)} << 20;
        params.message = tell;
        params.user = this;
        hook_ = shipcap_hook_create(&params);
        window.AddListener(this);
        // The highest layer hears a key first.
        window.AddInputListener(this, SIZE_MAX);
    }

    shipcap_hook *hook() const {
        return hook_;
    }

  private:
    static void tell(void *user, shipcap_message_kind kind, const char *message) {
        const std::string text = std::string("shipcap: ") + message;
        const bool is_trouble = kind == SHIPCAP_MESSAGE_WARNING || kind == SHIPCAP_MESSAGE_ERROR;
        write_log(text, is_trouble);
        if (kind != SHIPCAP_MESSAGE_WATCHED) {
            static_cast<Host *>(user)->show_(text, is_trouble);
        }
    }

    // Both GTK and Windows repeat a key without releasing it, as the hook expects.
    void OnKeyDown(ui::KeyEvent &event) override {
        if (take_f10(event)) {
            shipcap_hook_key_down(hook_);
        }
    }

    void OnKeyUp(ui::KeyEvent &event) override {
        if (take_f10(event)) {
            shipcap_hook_key_up(hook_);
        }
    }

    // The release will go to another window.
    void OnLostFocus(ui::UISetupEvent &) override {
        shipcap_hook_key_up(hook_);
    }

    static bool take_f10(ui::KeyEvent &event) {
        if (event.virtual_key() != ui::VirtualKey::kF10) {
            return false;
        }
        event.set_handled(true);
        return true;
    }

    // Xenia ends with quick_exit, which would cut a file short.
    void OnClosing(ui::UIEvent &) override {
        flush();
    }

    ShowNotice show_;
    shipcap_hook *hook_;
};

// Never freed: the command processor's thread may run until the process ends.
std::atomic<Host *> the_host{nullptr};
bool has_swapped = false;

} // namespace

bool recording = false;

void start(ui::Window &window, const std::filesystem::path &root, ShowNotice show) {
    const std::string folder = path_to_utf8(root / SHIPCAP_PATH(shipcap_folder));
    the_host = new Host(window, folder, std::move(show));
    write_log("shipcap: ready; F10 captures to " + folder, false);
}

void flush() {
    shipcap_hook_flush(the_host.load()->hook());
}

void submit_draw(const shipcap_host_draw &draw) {
    shipcap_hook_draw(the_host.load()->hook(), &draw);
}

void record_swap() {
    const Host *host = the_host;
    if (!host) {
        return;
    }
    if (!std::exchange(has_swapped, true)) {
        write_log("shipcap: the game is drawing", false);
    }
    shipcap_hook_swap(host->hook());
    recording = shipcap_hook_is_recording(host->hook());
}

} // namespace shipcap
