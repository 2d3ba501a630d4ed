#include "correlator/matrix/layout.h"

#include <stdlib.h>
#include <string.h>

struct clip layout_read(const struct layout *layout, const float (*registers)[4]) {
    struct clip clip = {.has_w = layout->has_w};
    for (int row = 0; row < (layout->has_w ? 4 : 3); row++)
        for (int column = 0; column < 4; column++)
            clip.rows[row][column] = layout->columns ? registers[column][row] : registers[row][column];
    return clip;
}

const char *layout_describe(struct pool *pool, const struct layout *layout) {
    return pool_format(
        pool, "c%zu..c%zu, %s%s", layout->first, layout->first + layout_register_count(layout) - 1,
        layout->columns ? "columns" : "rows", layout->columns && !layout->has_w ? " of three" : "");
}

static const char *read_register(const char *text, size_t *number) {
    text += *text == 'c';
    if (*text < '0' || *text > '9')
        return NULL;
    char *end;
    *number = strtoul(text, &end, 10);
    return *number < SHIPCAP_CONSTANT_COUNT ? end : NULL;
}

bool layout_parse(const char *text, struct layout *layout) {
    *layout = (struct layout){0};
    if (!(text = read_register(text, &layout->first)))
        return false;
    size_t last = layout->first + 3;
    if (!strncmp(text, "..", 2) && !(text = read_register(text + 2, &last)))
        return false;
    text += strspn(text, ", :");
    bool short_columns = !strcmp(text, "columns of three");
    layout->columns = short_columns || !strcmp(text, "columns");
    layout->has_w = last == layout->first + 3 && !short_columns;
    return (layout->columns || !*text || !strcmp(text, "rows")) && last < SHIPCAP_CONSTANT_COUNT &&
           last + 1 == layout->first + layout_register_count(layout);
}

affine clip_map(const struct clip *clip, int third) {
    affine map;
    for (int row = 0; row < 3; row++)
        memcpy(map.m[row], clip->rows[row < 2 ? row : third], sizeof map.m[row]);
    return map;
}

bool clip_is_perspective(const struct clip *clip) {
    const double *w = clip->rows[3];
    return clip->has_w && (w[0] != 0 || w[1] != 0 || w[2] != 0);
}
