// Plays the title's packets without an emulator. It draws nothing.
#ifndef SHIPCAP_TITLE_PLAYER_H
#define SHIPCAP_TITLE_PLAYER_H

#include "correlator/trace/packets.h"
#include "tools/title/render.h"

typedef void DrawCallback(void *user, const shipcap_host_draw *draw);

// Set the first three fields, and zero the rest.
typedef struct {
    const Rendering *rendering;
    DrawCallback *on_draw;
    void *user;
    struct gpu gpu;
} Player;

void player_play(Player *player, int frame);

#endif
