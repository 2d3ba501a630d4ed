// The part of the glue that Xenia and its descendants share. It needs none of the host's headers.
#ifndef SHIPCAP_GLUE_H
#define SHIPCAP_GLUE_H

#include "shipcap_hook.h"

namespace shipcap {

// All of this belongs to the command processor's thread. Testing `recording` is all that an idle draw costs.
extern bool recording;
void record_swap();
void submit_draw(const shipcap_host_draw &draw);

// Guest memory is reserved, not committed, so only the physical heap's page table says what can be read.
template <class Memory> const void *vouch(void *user, uint32_t address, uint32_t size) {
    auto *memory = static_cast<Memory *>(user);
    auto access = memory->GetPhysicalHeap()->QueryRangeAccess(address, address + size - 1);
    return access == decltype(access)::kNoAccess ? nullptr : memory->TranslatePhysical(address);
}

// A template, since the hosts have the same classes in different namespaces and libraries.
template <class RegisterFile, class Shader, class Memory>
void record_host_draw(const RegisterFile &registers, const Shader *vertex_shader, Memory &memory) {
    static_assert(RegisterFile::kRegisterCount >= SHIPCAP_REGISTER_COUNT,
                  "the hook would read past the register file");
    shipcap_host_draw draw = {};
    draw.registers = registers.values;
    if (vertex_shader) {
        draw.microcode = vertex_shader->ucode_dwords();
        draw.microcode_words = vertex_shader->ucode_dword_count();
        draw.microcode_order = SHIPCAP_MICROCODE_HOST_ORDER;
    }
    draw.memory = vouch<Memory>;
    draw.memory_user = &memory;
    submit_draw(draw);
}

} // namespace shipcap

#endif
