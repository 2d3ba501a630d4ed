#include "tools/title/player.h"

#include "tools/title/pm4.h"

static const void *guest_memory(void *user, uint32_t address, uint32_t size) {
    const Blob *data = &((const Player *)user)->rendering->data;
    bool inside = address >= DATA_ADDRESS && (uint64_t)address - DATA_ADDRESS + size <= data->size;
    return inside ? data->bytes + (address - DATA_ADDRESS) : NULL;
}

static uint32_t word(const Player *player, Span span, uint32_t index) {
    return blob_word_at(&player->rendering->data, span.address - DATA_ADDRESS + 4 * index);
}

static void set_registers(Player *player, uint32_t first, Span body, uint32_t skipped) {
    for (uint32_t i = skipped; i < body.words; i++)
        player->registers[first + i - skipped] = word(player, body, i);
}

static void draw(Player *player, uint32_t initiator) {
    player->registers[VGT_DRAW_INITIATOR] = initiator;
    Span shader = player->vertex_shader;
    player->on_draw(player->user, &(shipcap_host_draw){
                                      .registers = player->registers,
                                      .microcode = guest_memory(player, shader.address, 4 * shader.words),
                                      .microcode_words = shader.words,
                                      .microcode_order = SHIPCAP_MICROCODE_GUEST_ORDER,
                                      .memory = guest_memory,
                                      .memory_user = player,
                                  });
}

static void run_packet(Player *player, uint32_t opcode, Span body) {
    uint32_t first = word(player, body, 0);
    switch (opcode) {
    case PM4_SET_CONSTANT:
        set_registers(
            player, (first >> 16 == PM4_FETCH_CONSTANT ? FETCH_CONSTANTS : FLOAT_CONSTANTS) + (first & 0x7FF),
            body, 1);
        break;
    case PM4_IM_LOAD:
        if ((first & 3) == PM4_VERTEX_SHADER)
            player->vertex_shader = (Span){first, word(player, body, 1)};
        break;
    case PM4_DRAW_INDX:
        set_registers(player, VGT_DMA_BASE, body, 2);
        draw(player, word(player, body, 1));
        break;
    case PM4_DRAW_INDX_2:
        draw(player, first);
        break;
    default:
        title_fail("the player does not know PM4 packet 0x%02X", opcode);
    }
}

void player_play(Player *player, int frame) {
    Span commands = player->rendering->frames[frame];
    for (uint32_t at = 0; at < commands.words;) {
        uint32_t header = word(player, commands, at);
        Span body = {commands.address + 4 * (at + 1), (header >> 16 & 0x3FFF) + 1};
        if (header >> 30 == 0)
            set_registers(player, header & 0x7FFF, body, 0);
        else
            run_packet(player, header >> 8 & 0x7F, body);
        at += 1 + body.words;
    }
}
