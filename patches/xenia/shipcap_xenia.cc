// Joins the capture hook to Xenia: its settings, its key, its guest memory and its screen.
#include "shipcap_xenia.h"

#include <atomic>
#include <chrono>
#include <deque>
#include <mutex>
#include <string>
#include <utility>

#include "shipcap_hook.h"
#include "third_party/imgui/imgui.h"
#include "xenia/base/cvar.h"
#include "xenia/base/filesystem.h"
#include "xenia/base/logging.h"
#include "xenia/gpu/register_file.h"
#include "xenia/gpu/shader.h"
#include "xenia/memory.h"
#include "xenia/ui/imgui_dialog.h"
#include "xenia/ui/window.h"

DEFINE_path(shipcap_folder, "ship_captures",
            "Where ship captures go. A relative path starts at Xenia's storage root.", "Shipcap");
DEFINE_uint32(shipcap_burst_frames, 4, "Frames that one press of F10 records, at most 256.", "Shipcap");
DEFINE_uint32(shipcap_burst_ms, 500, "Milliseconds from the first frame of a burst to the last.", "Shipcap");
DEFINE_uint32(shipcap_watch_seconds, 0, "Record a frame this often, with no key. 0 turns watch mode off.",
              "Shipcap");
DEFINE_uint32(shipcap_watch_budget_mib, 1024,
              "Watch mode stops when the folder holds this many MiB of captures.", "Shipcap");

static_assert(xe::gpu::RegisterFile::kRegisterCount >= SHIPCAP_REGISTER_COUNT,
              "the hook would read past the register file");

namespace shipcap {
namespace {

// The hook's latest messages, in a corner of the window.
class Notices final : public xe::ui::ImGuiDialog {
  public:
    Notices(xe::ui::ImGuiDrawer &drawer, xe::ui::WindowedAppContext &context)
        : ImGuiDialog(&drawer), context_(context) {
    }

    // From any thread. The line itself does not wait for the UI thread's queue, which GTK starves while it is
    // busy repainting an earlier notice.
    void add(const std::string &text, bool is_trouble) {
        {
            const std::lock_guard<std::mutex> lock(mutex_);
            lines_.push_back({text, is_trouble, Clock::now() + std::chrono::seconds(is_trouble ? 10 : 4)});
        }
        context_.CallInUIThread([this] { imgui_drawer()->AddDialog(this); });
    }

  private:
    using Clock = std::chrono::steady_clock;
    struct Line {
        std::string text;
        bool is_trouble;
        Clock::time_point expiry;
    };
    static constexpr size_t max_lines = 6;
    static constexpr float margin = 16;

    void OnDraw(ImGuiIO &io) override {
        const std::lock_guard<std::mutex> lock(mutex_);
        while (lines_.size() > max_lines || (!lines_.empty() && lines_.front().expiry < Clock::now())) {
            lines_.pop_front();
        }
        if (lines_.empty()) {
            // Xenia repaints without pause for as long as a dialog is registered.
            imgui_drawer()->RemoveDialog(this);
            return;
        }
        ImGui::SetNextWindowPos(ImVec2(margin, margin));
        ImGui::SetNextWindowBgAlpha(0.85f);
        ImGui::Begin("shipcap", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs |
                         ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoSavedSettings |
                         ImGuiWindowFlags_NoFocusOnAppearing);
        ImGui::SetWindowFontScale(1.5f);
        ImGui::PushTextWrapPos(io.DisplaySize.x - 3 * margin);
        for (const Line &line : lines_) {
            const ImVec4 colour = line.is_trouble ? ImVec4(1, 0.5f, 0.4f, 1) : ImVec4(1, 1, 1, 1);
            ImGui::TextColored(colour, "%s", line.text.c_str());
        }
        ImGui::PopTextWrapPos();
        ImGui::End();
    }

    xe::ui::WindowedAppContext &context_;
    std::mutex mutex_;
    std::deque<Line> lines_;
};

class Host final : public xe::ui::WindowListener, public xe::ui::WindowInputListener {
  public:
    Host(xe::ui::Window &window, xe::ui::ImGuiDrawer &drawer, const std::string &folder)
        : notices_(drawer, window.app_context()) {
        shipcap_hook_params params = {};
        params.folder = folder.c_str();
        params.burst_frames = cvars::shipcap_burst_frames;
        params.burst_ms = cvars::shipcap_burst_ms;
        params.watch_seconds = cvars::shipcap_watch_seconds;
        params.watch_budget = uint64_t{cvars::shipcap_watch_budget_mib} << 20;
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
        if (is_trouble) {
            XELOGW("{}", text);
        } else {
            XELOGI("{}", text);
        }
        if (kind != SHIPCAP_MESSAGE_WATCHED) {
            static_cast<Host *>(user)->notices_.add(text, is_trouble);
        }
    }

    // Both GTK and Windows repeat a key without releasing it. Timing would not tell a repeat from a press,
    // since a busy UI thread can take more than a second to get to the next event.
    void OnKeyDown(xe::ui::KeyEvent &event) override {
        if (take_f10(event) && !std::exchange(is_held_, true)) {
            shipcap_hook_trigger(hook_);
        }
    }

    void OnKeyUp(xe::ui::KeyEvent &event) override {
        if (take_f10(event)) {
            is_held_ = false;
        }
    }

    // The release will go to another window.
    void OnLostFocus(xe::ui::UISetupEvent &) override {
        is_held_ = false;
    }

    static bool take_f10(xe::ui::KeyEvent &event) {
        if (event.virtual_key() != xe::ui::VirtualKey::kF10) {
            return false;
        }
        event.set_handled(true);
        return true;
    }

    // Xenia ends with quick_exit, which would cut a file short.
    void OnClosing(xe::ui::UIEvent &) override {
        shipcap_hook_flush(hook_);
    }

    Notices notices_;
    shipcap_hook *hook_;
    bool is_held_ = false;
};

// Never freed: the command processor's thread runs until the process ends.
std::atomic<Host *> the_host{nullptr};
bool has_swapped = false;

// Guest memory is reserved, not committed, so only the physical heap's page table says what can be read.
const void *vouch(void *user, uint32_t address, uint32_t size) {
    auto *memory = static_cast<xe::Memory *>(user);
    const auto access = memory->GetPhysicalHeap()->QueryRangeAccess(address, address + size - 1);
    return access == xe::memory::PageAccess::kNoAccess ? nullptr : memory->TranslatePhysical(address);
}

} // namespace

bool recording = false;

void attach(xe::ui::Window &window, xe::ui::ImGuiDrawer &drawer, const std::filesystem::path &storage_root) {
    const std::string folder = xe::path_to_utf8(storage_root / cvars::shipcap_folder);
    the_host = new Host(window, drawer, folder);
    XELOGI("shipcap: ready; F10 captures to {}", folder);
}

void record_draw(const xe::gpu::RegisterFile &registers, const xe::gpu::Shader *vertex_shader,
                 xe::Memory &memory) {
    shipcap_host_draw draw = {};
    draw.registers = registers.values;
    if (vertex_shader) {
        draw.microcode = vertex_shader->ucode_dwords();
        draw.microcode_words = vertex_shader->ucode_dword_count();
        draw.microcode_order = SHIPCAP_MICROCODE_HOST_ORDER;
    }
    draw.memory = vouch;
    draw.memory_user = &memory;
    shipcap_hook_draw(the_host.load()->hook(), &draw);
}

void record_swap() {
    const Host *host = the_host;
    if (!host) {
        return;
    }
    if (!std::exchange(has_swapped, true)) {
        XELOGI("shipcap: the game is drawing");
    }
    shipcap_hook_swap(host->hook());
    recording = shipcap_hook_is_recording(host->hook());
}

} // namespace shipcap
