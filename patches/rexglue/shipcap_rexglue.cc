// Joins the glue to a ReXGlue port. A port need not have an ImGui drawer, so notices go in the title bar.
#include "shipcap_rexglue.h"

#include <mutex>

#include "shipcap_window.h"

namespace shipcap {
namespace {

class TitleNotices {
  public:
    explicit TitleNotices(ui::Window &window) : window_(&window) {
    }

    // From any thread.
    void add(const std::string &text) {
        const std::lock_guard<std::mutex> lock(mutex_);
        if (window_) {
            window_->app_context().CallInUIThreadDeferred([this, text] { show(text); });
        }
    }

    // Returns whether the notices were going to this window.
    bool forget(const ui::Window &window) {
        const std::lock_guard<std::mutex> lock(mutex_);
        if (window_ != &window) {
            return false;
        }
        window_ = nullptr;
        return true;
    }

  private:
    // Needs no lock, since only the UI thread changes window_.
    void show(const std::string &text) {
        if (window_) {
            const std::string title = window_->GetTitle();
            window_->SetTitle(title.substr(0, title.find(" | shipcap: ")) + " | " + text);
        }
    }

    std::mutex mutex_;
    ui::Window *window_;
};

// Never freed, since the hook outlives the window.
TitleNotices *notices = nullptr;

} // namespace

void attach(ui::Window &window) {
    if (!notices) {
        notices = new TitleNotices(window);
        start(window, rex::filesystem::GetExecutableFolder(),
              [](const std::string &text, bool) { notices->add(text); });
    }
}

// A game that ends by itself destroys its window without closing it.
void detach(const ui::Window &window) {
    if (notices && notices->forget(window)) {
        flush();
    }
}

} // namespace shipcap
