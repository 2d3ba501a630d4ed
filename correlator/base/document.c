#include "correlator/base/document.h"

#include <stdarg.h>
#include <string.h>
#include <yaml.h>

#include "correlator/base/map.h"
#include "correlator/base/platform.h"
#include "correlator/base/spelling.h"

struct anchor {
    const struct node *node;
    size_t weight, height; // in nodes and in levels, with its own aliases expanded
};

struct reader {
    struct document *document;
    yaml_parser_t parser;
    yaml_event_t event;
    size_t weight, deepest;
    LIST(struct anchor) anchors;
    struct map anchor_names;
    size_t line, column, offset; // a cursor that turns libyaml's marks into bytes
    size_t scanned;              // for comments, up to here
};

void document_error(const struct document *document, size_t line, const char *format, ...) {
    char cause[sizeof document->error->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(document->error, STATUS_BAD_INPUT, "%s:%zu: %s", document->path, line, cause);
}

static size_t event_line(const struct reader *reader) {
    return reader->event.start_mark.line + 1;
}

// Lines and columns as libyaml counts them. Marks come in order, so the file is walked once.
static size_t offset_of(struct reader *reader, yaml_mark_t mark) {
    const struct document *document = reader->document;
    while (!document->utf16 && reader->offset < document->size &&
           (reader->line < mark.line || (reader->line == mark.line && reader->column < mark.column))) {
        const char *at = document->bytes + reader->offset;
        uint32_t character = utf8_next(&at);
        bool ends = character == '\n' || (character == '\r' && *at != '\n') || character == 0x85 ||
                    character == 0x2028 || character == 0x2029;
        reader->line += ends;
        reader->column = ends ? 0 : reader->column + !(character == 0xFEFF && reader->offset == 0);
        reader->offset = (size_t)(at - document->bytes);
    }
    return reader->offset;
}

// libyaml drops comments, but outside a scalar every # starts one.
static void find_comments(struct reader *reader, size_t end) {
    struct document *document = reader->document;
    for (; reader->scanned < end; reader->scanned++) {
        size_t start = reader->scanned;
        if (document->bytes[start] == '#') {
            reader->scanned += strcspn(document->bytes + start, "\r\n");
            LIST_ADD(document->pool, document->comments, (struct span){start, reader->scanned});
        }
    }
}

static bool fail_syntax(const struct reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    const struct document *document = reader->document;
    const char *problem = parser->problem ? parser->problem : "out of memory";
    if (parser->error == YAML_READER_ERROR) {
        size_t line = 1;
        for (size_t i = 0; i < parser->problem_offset && i < document->size; i++)
            line += document->bytes[i] == '\n';
        return FAIL_AT(document, line, "%s; the file must be YAML or JSON text, saved as UTF-8", problem);
    }
    struct reader cursor = {.document = reader->document};
    const char *hint = "";
    if (document->bytes[offset_of(&cursor, parser->problem_mark)] == '\t')
        hint = "; indent with spaces, not tabs";
    else if (strstr(document->bytes, ":\xC2\xA0") || strstr(document->bytes, "\n\xC2\xA0"))
        hint = "; the file has no-break spaces where YAML needs plain ones";
    else if (document->bytes[cursor.offset] == '`')
        hint = "; remove the ``` lines of Markdown";
    else if (strstr(problem, "escape") || strstr(problem, "hexdecimal"))
        hint = "; put text with backslashes in single quotes";
    else if (parser->context)
        hint = pool_format(document->pool, " (%s from line %zu)", parser->context,
                           parser->context_mark.line + 1);
    return FAIL_AT(document, parser->problem_mark.line + 1, "not valid YAML: %s%s", problem, hint);
}

static bool advance(struct reader *reader) {
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || fail_syntax(reader);
}

static bool within_limits(struct reader *reader, size_t weight, size_t depth) {
    reader->weight += weight;
    reader->deepest = depth > reader->deepest ? depth : reader->deepest;
    if (depth > DOCUMENT_MAX_DEPTH)
        return FAIL_AT(reader->document, event_line(reader), "nested more than %d deep", DOCUMENT_MAX_DEPTH);
    return reader->weight <= DOCUMENT_MAX_NODES ||
           FAIL_AT(reader->document, event_line(reader), "more than %d values, with aliases expanded",
                   DOCUMENT_MAX_NODES);
}

static bool is_null(const char *text) {
    return !*text || !strcmp(text, "~") || !strcmp(text, "null") || !strcmp(text, "Null") ||
           !strcmp(text, "NULL");
}

static bool read_scalar(struct reader *reader, struct node *node) {
    const yaml_event_t *event = &reader->event;
    const char *text = (const char *)event->data.scalar.value, *bytes = reader->document->bytes;
    if (strlen(text) != event->data.scalar.length)
        return FAIL_AT(reader->document, node->line, "text with a NUL character");
    node->text = memcpy(POOL_NEW(reader->document->pool, char, strlen(text) + 1), text, strlen(text));
    node->quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    node->kind = !node->quoted && is_null(text) ? NODE_NULL : NODE_SCALAR;
    node->span.end = offset_of(reader, event->end_mark);
    size_t body = node->span.start;
    if (event->data.scalar.style >= YAML_LITERAL_SCALAR_STYLE && !reader->document->utf16) {
        body += strcspn(bytes + body, "\r\n"); // a comment may follow the | or >
        while (node->span.end > body && strchr(" \r\n", bytes[node->span.end - 1]))
            node->span.end--;
    }
    find_comments(reader, body);
    reader->scanned = node->span.end > reader->scanned ? node->span.end : reader->scanned;
    return within_limits(reader, event->data.scalar.length / 64, 0); // long texts can be aliased too
}

static bool add_merged(struct reader *reader, struct node *map, struct map *keys, const struct node *source) {
    if (source->kind == NODE_LIST) {
        for (size_t i = 0; i < source->items.count; i++)
            if (!add_merged(reader, map, keys, source->items.items[i]))
                return false;
        return true;
    }
    if (source->kind != NODE_MAP)
        return FAIL_AT(reader->document, source->line, "'<<' takes a map, or a list of maps");
    struct pool *pool = reader->document->pool;
    for (size_t i = 0; i < source->items.count; i += 2) {
        if (map_put(pool, keys, text_key(source->items.items[i]->text), 0) == NONE) {
            // NOLINTNEXTLINE(bugprone-sizeof-expression)
            LIST_ADD(pool, map->items, source->items.items[i]);
            // NOLINTNEXTLINE(bugprone-sizeof-expression)
            LIST_ADD(pool, map->items, source->items.items[i + 1]);
        }
    }
    return true;
}

// Checks the keys, and expands YAML's merge key.
static bool finish_map(struct reader *reader, struct node *map) {
    const struct document *document = reader->document;
    const struct node *merged = NULL;
    struct map keys = {0};
    size_t kept = 0;
    for (size_t i = 0; i < map->items.count; i += 2) {
        const struct node *key = map->items.items[i], *value = map->items.items[i + 1];
        if (!key->text)
            return FAIL_AT(document, key->line, "a key must be a word, not a list or a map");
        size_t first = map_put(document->pool, &keys, text_key(key->text), key->line);
        if (first != NONE)
            return FAIL_AT(document, key->line, "'%s' is given twice (first on line %zu)", key->text, first);
        if (!key->quoted && strcmp(key->text, "<<") == 0) {
            merged = value;
        } else {
            map->items.items[kept++] = key;
            map->items.items[kept++] = value;
        }
    }
    map->items.count = kept;
    bool ok = !merged || add_merged(reader, map, &keys, merged);
    pool_release(keys.slots);
    return ok;
}

static const struct node *read_node(struct reader *reader, size_t depth);

static bool read_collection(struct reader *reader, struct node *node, size_t depth) {
    bool list = reader->event.type == YAML_SEQUENCE_START_EVENT;
    node->kind = list ? NODE_LIST : NODE_MAP;
    node->flow = list ? reader->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE
                      : reader->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    while (advance(reader)) {
        if (reader->event.type == (list ? YAML_SEQUENCE_END_EVENT : YAML_MAPPING_END_EVENT)) {
            if (node->flow)
                node->span.end = offset_of(reader, reader->event.end_mark);
            return list || finish_map(reader, node);
        }
        const struct node *item = read_node(reader, depth + 1);
        if (!item)
            return false;
        // NOLINTNEXTLINE(bugprone-sizeof-expression)
        LIST_ADD(reader->document->pool, node->items, item);
        node->span.end = item->span.end;
    }
    return false;
}

static bool read_alias(struct reader *reader, struct node *node, size_t depth) {
    const char *name = (const char *)reader->event.data.alias.anchor;
    size_t index = map_get(&reader->anchor_names, text_key(name));
    if (index >= reader->anchors.count)
        return FAIL_AT(reader->document, node->line, "*%s refers to no finished &%s above it", name, name);
    const struct anchor *anchor = &reader->anchors.items[index];
    struct node place = *node;
    *node = *anchor->node;
    node->line = place.line;
    node->span = (struct span){place.span.start, offset_of(reader, reader->event.end_mark)};
    return within_limits(reader, anchor->weight, depth + anchor->height);
}

static const char *anchor_of(const yaml_event_t *event) {
    return (const char *)(event->type == YAML_SCALAR_EVENT           ? event->data.scalar.anchor
                          : event->type == YAML_SEQUENCE_START_EVENT ? event->data.sequence_start.anchor
                                                                     : event->data.mapping_start.anchor);
}

static const struct node *read_node(struct reader *reader, size_t depth) {
    struct pool *pool = reader->document->pool;
    struct node *node = POOL_NEW(pool, struct node, 1);
    node->line = event_line(reader);
    node->span.start = offset_of(reader, reader->event.start_mark);
    if (reader->event.type == YAML_ALIAS_EVENT)
        return read_alias(reader, node, depth) ? node : NULL;
    bool anchored = anchor_of(&reader->event);
    uint64_t name = anchored ? text_key(anchor_of(&reader->event)) : 0;
    size_t weight = reader->weight, deepest = reader->deepest;
    reader->deepest = 0;
    if (!within_limits(reader, 1, depth) ||
        !(reader->event.type == YAML_SCALAR_EVENT ? read_scalar(reader, node)
                                                  : read_collection(reader, node, depth)))
        return NULL;
    if (anchored) {
        map_put(pool, &reader->anchor_names, name, reader->anchors.count);
        LIST_ADD(pool, reader->anchors,
                 (struct anchor){node, reader->weight - weight, reader->deepest - depth});
    }
    return within_limits(reader, 0, deepest) ? node : NULL;
}

static bool read_stream(struct reader *reader) {
    struct document *document = reader->document;
    while (advance(reader)) {
        yaml_event_type_t type = reader->event.type;
        if (type == YAML_STREAM_START_EVENT)
            document->utf16 = reader->event.data.stream_start.encoding != YAML_UTF8_ENCODING;
        if (type == YAML_STREAM_END_EVENT) {
            find_comments(reader, document->utf16 ? 0 : document->size);
            return true;
        }
        if (type != YAML_DOCUMENT_START_EVENT)
            continue;
        const struct node *root = advance(reader) ? read_node(reader, 1) : NULL;
        if (!root)
            return false;
        if (root->kind != NODE_NULL && document->root->kind != NODE_NULL)
            return FAIL_AT(document, root->line, "a second YAML document; remove the '---' above this line");
        document->root = root->kind == NODE_NULL ? document->root : root;
    }
    return false;
}

bool document_parse(struct pool *pool, const char *path, const char *bytes, size_t size,
                    struct document *document, struct error *error) {
    static const struct node empty = {.text = "", .line = 1};
    if (size > DOCUMENT_MAX_BYTES)
        return FAIL(error, "%s: larger than the limit of %d MiB", path, DOCUMENT_MAX_BYTES >> 20);
    *document = (struct document){.pool = pool, .path = path, .error = error, .root = &empty, .size = size};
    document->bytes = memcpy(POOL_NEW(pool, char, size + 1), bytes, size);
    struct reader reader = {.document = document};
    if (!yaml_parser_initialize(&reader.parser))
        return FAIL(error, "%s: out of memory", path);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)document->bytes, size);
    bool ok = read_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return ok;
}

bool document_read(struct pool *pool, const char *path, struct document *document, struct error *error) {
    struct mapping file;
    bool ok =
        file_map(path, &file, error) && document_parse(pool, path, file.bytes, file.size, document, error);
    file_unmap(&file);
    return ok;
}
