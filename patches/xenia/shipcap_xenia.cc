// Joins the glue to Xenia, and shows the hook's notices on its screen.
#include "shipcap_xenia.h"

#include <chrono>
#include <deque>
#include <mutex>
#include <string>

#include "shipcap_glue.h"
#include "shipcap_window.h"
#include "third_party/imgui/imgui.h"
#include "xenia/gpu/register_file.h"
#include "xenia/gpu/shader.h"
#include "xenia/memory.h"
#include "xenia/ui/imgui_dialog.h"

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

} // namespace

void attach(xe::ui::Window &window, xe::ui::ImGuiDrawer &drawer, const std::filesystem::path &storage_root) {
    // Never freed, like the hook.
    auto *notices = new Notices(drawer, window.app_context());
    start(window, storage_root,
          [notices](const std::string &text, bool is_trouble) { notices->add(text, is_trouble); });
}

void record_draw(const xe::gpu::RegisterFile &registers, const xe::gpu::Shader *vertex_shader,
                 xe::Memory &memory) {
    record_host_draw(registers, vertex_shader, memory);
}

} // namespace shipcap
