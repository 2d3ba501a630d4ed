// Stands in for an emulator's command processor, for the packets that the title uses. It draws nothing.
#ifndef SHIPCAP_TITLE_PLAYER_H
#define SHIPCAP_TITLE_PLAYER_H

#include "capture/shipcap_hook.h"
#include "tools/title/render.h"

typedef void DrawCallback(void *user, const shipcap_host_draw *draw);

// Set the first three fields, and zero the rest.
typedef struct {
    const Rendering *rendering;
    DrawCallback *on_draw;
    void *user;
    uint32_t registers[SHIPCAP_REGISTER_COUNT];
    Span vertex_shader;
} Player;

void player_play(Player *player, int frame);

#endif
