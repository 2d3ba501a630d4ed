// Puts a finished capture and its text log into the folder, and tells the player.
#ifndef SHIPCAP_SAVER_H
#define SHIPCAP_SAVER_H

#include "platform.h"
#include "shipcap_recorder.h"

// Leaves room in a path for a file's name.
enum { SHIPCAP_FOLDER_MAX = SHIPCAP_PATH_MAX - 64 };

// `params` has its defaults filled in. Returns false if a file was not written. For a capture of watch mode
// that includes one past the budget, and the player is told that watch mode has stopped.
bool shipcap_save(const shipcap_hook_params *params, shipcap_recorder *recorder, bool is_watch);

#endif
