#include "tools/title/player.h"

static const void *guest_memory(void *user, uint32_t address, uint32_t size) {
    const Blob *data = &((const Player *)user)->rendering->data;
    bool inside = address >= DATA_ADDRESS && (uint64_t)address - DATA_ADDRESS + size <= data->size;
    return inside ? data->bytes + (address - DATA_ADDRESS) : NULL;
}

static void pass_on(void *user, const shipcap_host_draw *draw) {
    const Player *player = user;
    player->on_draw(player->user, draw);
}

void player_play(Player *player, int frame) {
    if (!player->gpu.host.draw)
        gpu_start(&player->gpu, (struct gpu_host){guest_memory, pass_on, player});
    Span span = player->rendering->frames[frame];
    const unsigned char *commands = guest_memory(player, span.address, 4 * span.words);
    for (size_t at = 0; at < span.words; at += packet_words(commands + 4 * at)) {
        const char *cause = packet_run(&player->gpu, commands + 4 * at);
        if (cause)
            title_fail("word %zu of frame %d: %s", at, frame, cause);
    }
}
