#include "correlator/base/columns.h"
#include "correlator/base/spelling.h"
#include "tools/view/pick.h"
#include "tools/view/picture.h"

enum { PADDING = 20, ROW = 25 };

// Filled from the top down.
struct column {
    const struct picture *picture;
    double x, y, width;
    struct area area; // of the legend, in which rows run on from one column to the next
    int number;       // from 1
};

struct row {
    struct render_colour colour;
    const char *name, *remark;
};
typedef LIST(struct row) row_list;

const char *picture_summary(const struct picture *picture) {
    const struct scene *scene = picture->scene;
    const struct side *side = scene_side(scene, picture->showing);
    size_t differences = scene->outcome.comparison.differences;
    if (picture->showing == SHOWING_DIFF)
        return pool_format(picture->pool, "diff: %zu difference%s between %s and %s", differences,
                           plural(differences), side->model.description, scene->assembled.model.description);
    return pool_format(picture->pool, "%s: %zu instance%s, placed by %s", side->name, side->pieces.count,
                       plural(side->pieces.count), side->model.description);
}

void draw_header(const struct picture *picture, double width) {
    const struct ship *ship = &picture->scene->ship;
    double room = fmax(width - 2 * PADDING, 1);
    canvas_box(picture->canvas, (struct area){0, 0, width, HEADER_HEIGHT}, 0, PANEL);
    canvas_text(picture->canvas, PADDING, 11, (struct text_style){22, INK, true, .width = room},
                ship->title ? pool_format(picture->pool, "%s: %s", ship->id, ship->title) : ship->id);
    canvas_text(picture->canvas, PADDING, 43, (struct text_style){14, FAINT_INK, .width = room},
                picture_summary(picture));
}

static void add_text(struct column *column, struct text_style style, const char *text) {
    style.width = column->width;
    column->y += canvas_text(column->picture->canvas, column->x, column->y, style, text).height + 5;
}

static void add_heading(struct column *column, const char *text) {
    column->y += 16;
    add_text(column, (struct text_style){15, INK, .bold = true}, text);
    column->y += 3;
}

static void add_paragraph(struct column *column, const char *text) {
    add_text(column, (struct text_style){13, FAINT_INK, .lines = 8}, text);
}

static void add_row(struct column *column, struct row row) {
    struct canvas *canvas = column->picture->canvas;
    row.colour.a = row.colour.a < 1 ? 0.6f : 1;
    canvas_box(canvas, (struct area){column->x, column->y + 1, 15, 15}, 3, row.colour);
    struct area remark = canvas_text(canvas, column->x + column->width, column->y + 1,
                                     (struct text_style){13, FAINT_INK, .anchor = 1}, row.remark);
    canvas_text(canvas, column->x + 25, column->y,
                (struct text_style){14, INK, .width = column->width - 30 - remark.width}, row.name);
    column->y += ROW;
}

static void add_rows(struct column *column, const row_list *rows) {
    double bottom = column->area.y + column->area.height;
    for (size_t i = 0; i < rows->count; i++) {
        bool is_last = (column->number + 1) * LEGEND_WIDTH > column->area.width;
        if (!is_last && column->y + ROW > bottom) {
            column->number++;
            column->x += LEGEND_WIDTH;
            column->y = column->area.y + 16;
        } else if (is_last && i + 1 < rows->count && column->y + 2 * ROW > bottom) {
            add_paragraph(column, pool_format(column->picture->pool, "and %zu more", rows->count - i));
            return;
        }
        add_row(column, rows->items[i]);
    }
}

static void add_parts(struct column *column, const struct side *side) {
    struct pool *pool = column->picture->pool;
    const struct ship *ship = &column->picture->scene->ship;
    size_t *counts = POOL_NEW(pool, size_t, ship->parts.count),
           *mirrors = POOL_NEW(pool, size_t, ship->parts.count);
    for (size_t i = 0; i < side->pieces.count; i++) {
        counts[side->pieces.items[i].part]++;
        mirrors[side->pieces.items[i].part] += affine_is_mirror(&side->pieces.items[i].entry->pose);
    }
    row_list rows = {0};
    for (size_t p = 0; p < ship->parts.count; p++) {
        const char *remark = !counts[p]       ? "not shown"
                             : counts[p] == 1 ? (mirrors[p] ? "mirrored" : "")
                             : mirrors[p] ? pool_format(pool, "× %zu, %zu mirrored", counts[p], mirrors[p])
                                          : pool_format(pool, "× %zu", counts[p]);
        LIST_ADD(pool, rows,
                 (struct row){counts[p] ? part_colour(p) : RULE, ship->parts.items[p].name, remark});
    }
    add_heading(column, "Parts");
    add_rows(column, &rows);
}

static void add_differences(struct column *column, const struct outcome *outcome) {
    struct pool *pool = column->picture->pool;
    const struct comparison *comparison = &outcome->comparison;
    add_heading(column, "Key");
    add_row(column, (struct row){AGREEING, "captured", ""});
    add_row(column, (struct row){GHOST, "static", "a ghost"});
    add_row(column, (struct row){DIFFERING_GHOST, "where it is", "static"});
    add_row(column, (struct row){DIFFERING, "where it should be", "captured"});
    add_row(column, (struct row){ARROW, "from one to the other", ""});
    add_heading(column, pool_format(pool, "%zu verified, %zu difference%s", comparison->verified,
                                    comparison->differences, plural(comparison->differences)));
    if (outcome->diagnosis.kind)
        add_paragraph(column, pool_format(pool, "Diagnosis: %s.", outcome->diagnosis.text));
    column->y += 6;
    row_list rows = {0};
    for (size_t i = 0; i < comparison->verdicts.count; i++) {
        const struct verdict *verdict = &comparison->verdicts.items[i];
        if (verdict_differs(verdict) || verdict->finding == FINDING_UNVERIFIED)
            LIST_ADD(pool, rows,
                     (struct row){!verdict_differs(verdict) ? GHOST
                                  : verdict->assembled      ? DIFFERING_GHOST
                                                            : DIFFERING,
                                  column->picture->scene->marks.items[i].name,
                                  verdict_describe(pool, verdict)});
    }
    add_rows(column, &rows);
}

static void add_extent(struct column *column, const struct box *extent) {
    struct pool *pool = column->picture->pool;
    vec3 size = vec3_sub(extent->high, extent->low);
    add_heading(column, "Extent");
    add_text(column, (struct text_style){14, .colour = INK},
             pool_format(pool, "%.1f × %.1f × %.1f", size.v[0], size.v[1], size.v[2]));
    add_paragraph(column, pool_format(pool, "from %s", format_vector(pool, extent->low, 1)));
    add_paragraph(column, pool_format(pool, "to %s", format_vector(pool, extent->high, 1)));
}

static void add_undecided(struct column *column, const struct placement *placement) {
    struct pool *pool = column->picture->pool;
    text_list names = {0};
    for (size_t i = 0; i < placement->undecided.count; i++)
        LIST_ADD(pool, names, placement->undecided.items[i].name);
    if (!names.count)
        return;
    add_heading(column, "Undecided");
    add_paragraph(column, spelling_list(pool, names.items, names.count));
}

int draw_legend(const struct picture *picture, struct area area) {
    struct column column = {picture, area.x + PADDING, area.y, LEGEND_WIDTH - 2 * PADDING, area, 1};
    const struct side *side = scene_side(picture->scene, picture->showing);
    canvas_box(picture->canvas, area, 0, PANEL);
    add_extent(&column, scene_extent(picture->scene, picture->showing));
    add_undecided(&column, &side->model.placement);
    if (picture->showing == SHOWING_DIFF)
        add_differences(&column, &picture->scene->outcome);
    else
        add_parts(&column, side);
    return column.number;
}
