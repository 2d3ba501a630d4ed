// A block is built once, as Jansson's values, and then laid out as YAML or JSON with one entry a line.
#include "correlator/table/write.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "correlator/base/document.h"
#include "correlator/base/spelling.h"

enum { UNIT_DECIMALS = 6, DIGITS = 15 };

static json_t *number_value(double number, int decimals) {
    double scale = pow(10, decimals), rounded = fabs(number) < 1e15 ? round(number * scale) / scale : number;
    return fabs(rounded) < 1e15 && rounded == floor(rounded) ? json_integer((json_int_t)rounded)
                                                             : json_real(rounded);
}

static json_t *vector_value(vec3 vector, int decimals) {
    return json_pack("[ooo]", number_value(vector.v[0], decimals), number_value(vector.v[1], decimals),
                     number_value(vector.v[2], decimals));
}

// Text may hold a file's name, which need not be UTF-8. Jansson leaves high controls unescaped, and libyaml
// would then refuse its output.
static json_t *text_value(struct pool *pool, const char *text) {
    char *clean = pool_alloc(pool, strlen(text) + 1, 3), *end = clean;
    while (*text) {
        const char *start = text;
        uint32_t character = utf8_next(&text);
        bool kept = character < 0x20 || is_printable(character);
        end += sprintf(end, "%.*s", kept ? (int)(text - start) : 3, kept ? start : "\xEF\xBF\xBD");
    }
    return json_string(clean);
}

static json_t *node_value(struct pool *pool, const struct node *node) {
    if (node->kind == NODE_NULL)
        return json_null();
    if (node->kind == NODE_SCALAR) {
        json_t *literal = node->quoted ? NULL : json_loads(node->text, JSON_DECODE_ANY, NULL);
        return literal ? literal : text_value(pool, node->text);
    }
    json_t *value = node->kind == NODE_LIST ? json_array() : json_object();
    for (size_t i = 0; i < node->items.count; i++) {
        if (node->kind == NODE_LIST)
            json_array_append_new(value, node_value(pool, node->items.items[i]));
        else if (i % 2)
            json_object_set_new(value, node->items.items[i - 1]->text,
                                node_value(pool, node->items.items[i]));
    }
    return value;
}

static void add_remarks(struct pool *pool, json_t *object, const struct node *origin) {
    for (size_t i = 0; origin && i < origin->items.count; i += 2)
        if (is_remark_key(origin->items.items[i]->text))
            json_object_set_new(object, origin->items.items[i]->text,
                                node_value(pool, origin->items.items[i + 1]));
}

// Takes `value` over, and leaves it out if it is not wanted or is empty.
static void put(json_t *object, const char *key, bool wanted, json_t *value) {
    if (wanted && !(json_is_array(value) && !json_array_size(value)) &&
        !(json_is_object(value) && !json_object_size(value)))
        json_object_set(object, key, value);
    json_decref(value);
}

static void put_text(struct pool *pool, json_t *object, const char *key, const char *text) {
    if (text)
        json_object_set_new(object, key, text_value(pool, text));
}

static void put_count(json_t *object, const char *key, size_t count) {
    put(object, key, count, json_integer((json_int_t)count));
}

// Enough to show six digits of something of this size.
static int decimals_for(double size, int least) {
    return size > 0 ? (int)fmax(least, fmin(12, 5 - floor(log10(size)))) : least;
}

static json_t *basis_value(const affine *pose) {
    double scale = INFINITY;
    for (int i = 0; i < 3; i++)
        scale = fmin(scale, vec3_length(affine_column(pose, i)));
    int decimals = decimals_for(scale, UNIT_DECIMALS);
    return json_pack("[ooo]", vector_value(affine_row(pose, 0), decimals),
                     vector_value(affine_row(pose, 1), decimals),
                     vector_value(affine_row(pose, 2), decimals));
}

static json_t *entry_value(struct pool *pool, const struct entry *entry, int decimals) {
    json_t *object = json_object(), *evidence = json_object();
    bool mirrored = entry->has_basis ? affine_is_mirror(&entry->pose) : entry->stated_mirror > 0;
    put_text(pool, object, "name", entry->name);
    put(object, "translation", true, vector_value(affine_translation(&entry->pose), decimals));
    put(object, "basis", entry->has_basis, basis_value(&entry->pose));
    put(object, "mirrored", mirrored || entry->stated_mirror, json_boolean(mirrored));
    put(object, "articulated", entry->articulated, json_true());
    put(object, "pivot", entry->has_pivot, vector_value(entry->pivot, decimals));
    put(object, "axis", entry->has_axis, vector_value(entry->axis, UNIT_DECIMALS));
    put(object, "slide", entry->has_slide, vector_value(entry->slide, UNIT_DECIMALS));
    put_text(pool, evidence, "validated", entry->evidence.validated);
    put_count(evidence, "observations", entry->evidence.observations);
    put(evidence, "spread", entry->evidence.observations || entry->evidence.spread > 0,
        number_value(entry->evidence.spread, decimals));
    put_count(evidence, "outliers", entry->evidence.outliers);
    add_remarks(pool, evidence, entry->origin ? node_get(entry->origin, "evidence") : NULL);
    put(object, "evidence", true, evidence);
    add_remarks(pool, object, entry->origin);
    return object;
}

static json_t *placement_value(struct pool *pool, const struct placement *placement) {
    json_t *block = json_object(), *parts = json_array(), *missing = json_array(), *undecided = json_array();
    double reach = 1e-4; // so that rounding noise alone still comes out as 0
    for (size_t i = 0; i < placement->entries.count; i++)
        reach = fmax(reach, vec3_length(affine_translation(&placement->entries.items[i].pose)));
    for (size_t i = 0; i < placement->entries.count; i++)
        json_array_append_new(parts, entry_value(pool, &placement->entries.items[i], decimals_for(reach, 4)));
    for (size_t i = 0; i < placement->missing.count; i++)
        json_array_append_new(missing, text_value(pool, placement->missing.items[i]));
    for (size_t i = 0; i < placement->undecided.count; i++) {
        json_t *doubt = json_object();
        put_text(pool, doubt, "name", placement->undecided.items[i].name);
        put_text(pool, doubt, "reason", placement->undecided.items[i].reason);
        add_remarks(pool, doubt, placement->undecided.items[i].origin);
        json_array_append_new(undecided, doubt);
    }
    put_text(pool, block, "ship", placement->ship);
    put_text(pool, block, "reference", placement->reference);
    put_text(pool, block, "source", placement->source);
    put_count(block, "ships_seen", placement->ships_seen);
    add_remarks(pool, block, placement->origin);
    json_object_set_new(block, "parts", parts);
    json_object_set_new(block, "missing", missing);
    put(block, "undecided", true, undecided);
    return block;
}

static const char *json_text(struct pool *pool, const json_t *value) {
    size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(DIGITS), size = json_dumpb(value, NULL, 0, flags);
    char *text = POOL_NEW(pool, char, size + 1);
    json_dumpb(value, text, size, flags);
    return text;
}

// Whatever YAML 1.1 or 1.2 reads as another type starts with a digit or punctuation, or is a word here.
static bool is_plain(const char *text) {
    static const char *const words[] = {"y",    "n",     "yes",  "no",  "on", "off",
                                        "true", "false", "null", "nan", "inf"};
    static const char allowed[] = "0123456789_-.ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    if (text[strspn(text, allowed)] || !*text || strchr("0123456789_-.", *text))
        return false;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strlen(text) == strlen(words[i]) && name_has_suffix(text, words[i]))
            return false;
    return true;
}

// YAML 1.1 takes 1e-06 for text: an exponent needs a point before it, and a sign.
static const char *yaml_real(struct pool *pool, double number) {
    char *text = pool_format(pool, "%.*g", DIGITS, number);
    if (!strchr(text, 'e'))
        return text;
    if (fabs(number) > 1 || fabs(number) < 1e-12)
        return pool_format(pool, "%.*e", DIGITS - 1, number);
    text = pool_format(pool, "%.*f", DIGITS + 3, number);
    for (char *end = text + strlen(text) - 1; *end == '0'; end--)
        *end = '\0';
    return text;
}

// JSON's quoted strings are YAML's too.
const char *yaml_string(struct pool *pool, const char *key) {
    json_t *value = is_plain(key) ? NULL : text_value(pool, key);
    const char *text = value ? json_text(pool, value) : key;
    json_decref(value);
    return text;
}

static void append_flow(struct pool *pool, text_list *pieces, json_t *value) {
    const char *key, *separator = "";
    json_t *item;
    size_t index;
    if (json_is_object(value)) {
        LIST_ADD(pool, *pieces, "{");
        json_object_foreach(value, key, item) {
            LIST_ADD(pool, *pieces, pool_format(pool, "%s%s: ", separator, yaml_string(pool, key)));
            append_flow(pool, pieces, item);
            separator = ", ";
        }
        LIST_ADD(pool, *pieces, "}");
    } else if (json_is_array(value)) {
        LIST_ADD(pool, *pieces, "[");
        json_array_foreach(value, index, item) {
            LIST_ADD(pool, *pieces, index ? ", " : "");
            append_flow(pool, pieces, item);
        }
        LIST_ADD(pool, *pieces, "]");
    } else {
        LIST_ADD(pool, *pieces,
                 json_is_real(value)     ? yaml_real(pool, json_real_value(value))
                 : json_is_string(value) ? yaml_string(pool, json_string_value(value))
                                         : json_text(pool, value));
    }
}

static const char *yaml_text(struct pool *pool, json_t *value) {
    struct pool *scratch = pool_create();
    text_list pieces = {0};
    append_flow(scratch, &pieces, value);
    const char *text = text_join(pool, &pieces);
    pool_destroy(scratch);
    return text;
}

static bool takes_lines(const char *key, const json_t *value) {
    return (strcmp(key, "parts") == 0 || strcmp(key, "undecided") == 0) && json_array_size(value);
}

block_lines placement_yaml_lines(struct pool *pool, const struct placement *placement) {
    json_t *block = placement_value(pool, placement), *value;
    block_lines lines = {0};
    const char *key;
    json_object_foreach(block, key, value) {
        const char *text = pool_format(pool, "%s %s:", lines.count ? " " : "-", yaml_string(pool, key));
        if (!takes_lines(key, value))
            text = pool_format(pool, "%s %s", text, yaml_text(pool, value));
        LIST_ADD(pool, lines, (struct block_line){text, pool_format(pool, "%s", key)});
        for (size_t i = 0; takes_lines(key, value) && i < json_array_size(value); i++) {
            text = pool_format(pool, "    - %s", yaml_text(pool, json_array_get(value, i)));
            LIST_ADD(pool, lines, (struct block_line){text, NULL});
        }
    }
    json_decref(block);
    return lines;
}

text_list placement_json_lines(struct pool *pool, const struct placement *placement) {
    json_t *block = placement_value(pool, placement), *value;
    text_list lines = {0};
    const char *key;
    size_t left = json_object_size(block);
    LIST_ADD(pool, lines, "{");
    json_object_foreach(block, key, value) {
        json_t *name = text_value(pool, key);
        const char *start = pool_format(pool, "    %s: ", json_text(pool, name)), *comma = --left ? "," : "";
        json_decref(name);
        if (!takes_lines(key, value)) {
            LIST_ADD(pool, lines, pool_format(pool, "%s%s%s", start, json_text(pool, value), comma));
            continue;
        }
        LIST_ADD(pool, lines, pool_format(pool, "%s[", start));
        for (size_t i = 0, count = json_array_size(value); i < count; i++)
            LIST_ADD(pool, lines,
                     pool_format(pool, "      %s%s", json_text(pool, json_array_get(value, i)),
                                 i + 1 < count ? "," : ""));
        LIST_ADD(pool, lines, pool_format(pool, "    ]%s", comma));
    }
    LIST_ADD(pool, lines, "  }");
    json_decref(block);
    return lines;
}

void placement_write_yaml(FILE *out, const struct placement *placement) {
    struct pool *pool = pool_create();
    block_lines lines = placement_yaml_lines(pool, placement);
    for (size_t i = 0; i < lines.count; i++)
        fprintf(out, "%s\n", lines.items[i].text);
    pool_destroy(pool);
}

void placements_write_json(FILE *out, const struct placement *placements, size_t count) {
    fputc('[', out);
    for (size_t i = 0; i < count; i++) {
        struct pool *pool = pool_create();
        text_list lines = placement_json_lines(pool, &placements[i]);
        fputs(i ? ",\n  " : "\n  ", out);
        for (size_t j = 0; j < lines.count; j++)
            fprintf(out, "%s%s", j ? "\n" : "", lines.items[j]);
        pool_destroy(pool);
    }
    fputs(count ? "\n]\n" : "]\n", out);
}
