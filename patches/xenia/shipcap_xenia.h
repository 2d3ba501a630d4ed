// What the lines inserted into Xenia call. Nothing here depends on the GPU back end.
#ifndef SHIPCAP_XENIA_H
#define SHIPCAP_XENIA_H

#include <filesystem>

namespace xe {
class Memory;
namespace gpu {
class RegisterFile;
class Shader;
} // namespace gpu
namespace ui {
class ImGuiDrawer;
class Window;
} // namespace ui
} // namespace xe

namespace shipcap {

// Call once, on the UI thread. Programs that never do, such as the trace viewers, record nothing.
void attach(xe::ui::Window &window, xe::ui::ImGuiDrawer &drawer, const std::filesystem::path &storage_root);

// These belong to the command processor's thread. Testing `recording` is all that an idle draw costs.
extern bool recording;
void record_draw(const xe::gpu::RegisterFile &registers, const xe::gpu::Shader *vertex_shader,
                 xe::Memory &memory);
void record_swap();

} // namespace shipcap

#endif
