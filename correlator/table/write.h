// A block as text, for baking to put into a table.
#ifndef SHIPCAP_TABLE_WRITE_H
#define SHIPCAP_TABLE_WRITE_H

#include "correlator/table/table.h"

struct block_line {
    const char *text; // without its end
    const char *key;  // of the block, if the line starts one
};

typedef LIST(struct block_line) block_lines;

block_lines placement_yaml_lines(struct pool *pool, const struct placement *placement);
// An object, to stand in a list: all lines but the first are indented.
text_list placement_json_lines(struct pool *pool, const struct placement *placement);

// Quoted if YAML would take it for anything but this text.
const char *yaml_string(struct pool *pool, const char *key);

#endif
