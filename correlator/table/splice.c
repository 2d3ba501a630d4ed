#include "correlator/table/splice.h"

#include <string.h>

#include "correlator/base/map.h"
#include "correlator/base/spelling.h"
#include "correlator/table/write.h"

struct editor {
    const struct document *document;
    const char *newline;
    text_list pieces;
};

// A key or an entry of the old block, and the line of the new one that takes its comments.
struct home {
    size_t end; // of its last line
    size_t line;
};

typedef LIST(struct home) home_list;

struct line_comments {
    text_list above;
    const char *after;
};

static void add(struct editor *editor, const char *text) {
    LIST_ADD(editor->document->pool, editor->pieces, text);
}

static const char *copy(const struct document *document, size_t start, size_t end) {
    return pool_format(document->pool, "%.*s", (int)(end - start), document->bytes + start);
}

static size_t line_end(const struct document *document, size_t at) {
    return at + strcspn(document->bytes + at, "\r\n");
}

static size_t line_start(const struct document *document, size_t at) {
    size_t first = strncmp(document->bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    while (at > first && !strchr("\r\n", document->bytes[at - 1]))
        at--;
    return at;
}

static const char *newline_of(const struct document *document) {
    const char *end = document->bytes + line_end(document, 0);
    return *end != '\r' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
}

// The line with the block's dash, which may stand alone above the block.
static size_t block_start(const struct document *document, const struct node *block) {
    size_t start = line_start(document, block->span.start);
    while (document->bytes[start + strspn(document->bytes + start, " ")] != '-' &&
           start > line_start(document, 3))
        start = line_start(document, start - 1);
    return start;
}

static void add_home(const struct document *document, home_list *homes, size_t end, size_t line) {
    size_t known = homes->count ? homes->items[homes->count - 1].end : 0;
    LIST_ADD(document->pool, *homes, (struct home){end <= known ? known : line_end(document, end), line});
}

// Old entries keep their order, at the start of the new list. A key that is gone leaves its comments to
// the next line.
static home_list find_homes(const struct document *document, const struct node *old,
                            const block_lines *lines) {
    struct map keys = {0};
    for (size_t i = 0; i < lines->count; i++)
        if (lines->items[i].key)
            map_put(document->pool, &keys, text_key(lines->items[i].key), i);
    home_list homes = {0};
    for (size_t i = 0; i < old->items.count; i += 2) {
        const struct node *key = old->items.items[i], *value = old->items.items[i + 1];
        size_t line = map_get(&keys, text_key(key->text));
        bool parts = strcmp(key->text, "parts") == 0;
        if (line != NONE)
            add_home(document, &homes, (parts ? key : value)->span.end, line);
        for (size_t j = 0; parts && j < value->items.count; j++)
            add_home(document, &homes, value->items.items[j]->span.end, line + 1 + j);
    }
    return homes;
}

static struct line_comments *sort_comments(const struct document *document, const struct node *old,
                                           struct span span, const block_lines *lines) {
    struct line_comments *comments = POOL_NEW(document->pool, struct line_comments, lines->count);
    home_list homes = find_homes(document, old, lines);
    for (size_t i = 0, at = 0; i < document->comments.count; i++) {
        struct span comment = document->comments.items[i];
        if (comment.start < span.start || comment.start >= span.end)
            continue;
        while (at < homes.count && homes.items[at].end < comment.end)
            at++;
        struct line_comments *line = &comments[at < homes.count ? homes.items[at].line : lines->count - 1];
        const char *text = copy(document, comment.start, comment.end);
        if (at < homes.count && homes.items[at].end == comment.end)
            line->after = text;
        else
            LIST_ADD(document->pool, line->above, text);
    }
    return comments;
}

static void add_yaml(struct editor *editor, const block_lines *lines, const struct line_comments *comments) {
    const struct document *document = editor->document;
    size_t first =
        document->root->items.count ? block_start(document, document->root->items.items[0]) : document->size;
    const char *margin = copy(document, first, first + strspn(document->bytes + first, " "));
    for (size_t i = 0; i < lines->count; i++) {
        const char *text = lines->items[i].text;
        add(editor, i ? editor->newline : "");
        for (size_t j = 0; comments && j < comments[i].above.count; j++)
            add(editor, pool_format(document->pool, "%s%.*s%s%s", margin, (int)strspn(text, " "), text,
                                    comments[i].above.items[j], editor->newline));
        add(editor, margin);
        add(editor, text);
        if (comments && comments[i].after)
            add(editor, pool_format(document->pool, "  %s", comments[i].after));
    }
}

// After the comments that follow the last block, but before a `...` that ends the document.
static size_t append_offset(const struct document *document) {
    size_t at = document->root->span.end;
    while ((at = line_end(document, at)) < document->size)
        if (strncmp(document->bytes + ++at, "...", 3) == 0)
            return at;
    return document->size;
}

static size_t splice_yaml(struct editor *editor, const struct node *old, const struct placement *placement) {
    const struct document *document = editor->document;
    block_lines lines = placement_yaml_lines(document->pool, placement);
    if (old) {
        struct span span = {block_start(document, old), line_end(document, old->span.end)};
        add(editor, copy(document, 0, span.start));
        add_yaml(editor, &lines, sort_comments(document, old, span, &lines));
        return span.end;
    }
    size_t at = append_offset(document);
    add(editor, copy(document, 0, at));
    add(editor, line_start(document, at) == at ? "" : editor->newline);
    add_yaml(editor, &lines, NULL);
    add(editor, editor->newline);
    return at;
}

static size_t splice_json(struct editor *editor, const struct node *old, const struct placement *placement) {
    const struct document *document = editor->document;
    const struct node *root = document->root;
    bool fresh = root->kind == NODE_NULL, first = !root->items.count;
    size_t start = old     ? old->span.start
                   : fresh ? document->size
                   : first ? root->span.start + 1
                           : root->items.items[root->items.count - 1]->span.end;
    add(editor, copy(document, 0, start));
    if (!old)
        add(editor, pool_format(document->pool, "%s%s  ", fresh ? "[" : first ? "" : ",", editor->newline));
    text_list lines = placement_json_lines(document->pool, placement);
    for (size_t i = 0; i < lines.count; i++) {
        add(editor, i ? editor->newline : "");
        add(editor, lines.items[i]);
    }
    add(editor, first ? editor->newline : "");
    add(editor, fresh ? pool_format(document->pool, "]%s", editor->newline) : "");
    return old ? old->span.end : start;
}

const char *table_splice(const struct document *document, const struct node *old,
                         const struct placement *placement) {
    struct editor editor = {document, newline_of(document), {0}};
    bool json =
        document->root->kind == NODE_NULL ? name_has_suffix(document->path, ".json") : document->root->flow;
    size_t rest = (json ? splice_json : splice_yaml)(&editor, old, placement);
    add(&editor, document->bytes + rest);
    return text_join(document->pool, &editor.pieces);
}
