// The typed getters of document.h.
#include <stdint.h>
#include <string.h>

#include "correlator/base/document.h"
#include "correlator/base/spelling.h"

const struct node *node_get(const struct node *map, const char *key) {
    for (size_t i = 0; map->kind == NODE_MAP && i < map->items.count; i += 2)
        if (strcmp(map->items.items[i]->text, key) == 0 && map->items.items[i + 1]->kind != NODE_NULL)
            return map->items.items[i + 1];
    return NULL;
}

bool node_equal(const struct node *a, const struct node *b) {
    if (a->kind != b->kind || a->items.count != b->items.count || (a->text && strcmp(a->text, b->text) != 0))
        return false;
    for (size_t i = 0; i < a->items.count; i++)
        if (!node_equal(a->items.items[i], b->items.items[i]))
            return false;
    return true;
}

bool is_remark_key(const char *key) {
    return strcmp(key, "note") == 0 || strcmp(key, "comment") == 0 || strncmp(key, "x-", 2) == 0;
}

static const char *describe(const struct document *document, const struct node *node) {
    static const char *const kinds[] = {[NODE_NULL] = "empty", [NODE_LIST] = "a list", [NODE_MAP] = "a map"};
    return node->kind == NODE_SCALAR ? pool_format(document->pool, "'%.60s'", node->text) : kinds[node->kind];
}

static bool expect(const struct document *document, const struct node *node, const char *what,
                   enum node_kind kind, const char *wanted) {
    return node->kind == kind || FAIL_AT(document, node->line, "'%s' must be %s, but is %s", what, wanted,
                                         describe(document, node));
}

static bool fail_key(const struct document *document, const struct node *map, size_t index, const char *what,
                     const char *const keys[], size_t count) {
    const struct node *key = map->items.items[index];
    if (index && map->flow && map->items.items[index - 1]->text && key->text[0] >= '0' && key->text[0] <= '9')
        return FAIL_AT(document, key->line,
                       "'%s,%s' is ambiguous: a comma ends a value here; write the number without it",
                       map->items.items[index - 1]->text, key->text);
    return FAIL_AT(document, key->line, "unknown key '%.80s' in %s%s", key->text, what,
                   strchr(key->text, ':') ? "; put a space after the colon"
                                          : spelling_hint(document->pool, key->text, keys, count));
}

bool expect_map(const struct document *document, const struct node *node, const char *what,
                const char *const keys[], size_t required) {
    if (node->kind != NODE_MAP)
        return FAIL_AT(document, node->line, "%s must be a map with keys such as '%s:', but is %s", what,
                       keys[0], describe(document, node));
    for (size_t i = 0; i < node->items.count; i += 2) {
        const char *key = node->items.items[i]->text;
        size_t k = 0;
        while (keys[k] && strcmp(keys[k], key) != 0)
            k++;
        if (!keys[k] && !is_remark_key(key))
            return fail_key(document, node, i, what, keys, k);
    }
    for (size_t k = 0; k < required; k++)
        if (!node_get(node, keys[k]))
            return FAIL_AT(document, node->line, "%s needs '%s:'", what, keys[k]);
    return true;
}

bool read_name(const struct document *document, const struct node *node, const char *what,
               const char **name) {
    if (!expect(document, node, what, NODE_SCALAR, "a name"))
        return false;
    const char *fault = name_fault(*name = node->text);
    return !fault || FAIL_AT(document, node->line, "%s: %s %s", what, describe(document, node), fault);
}

static bool read_number(const struct document *document, const struct node *node, const char *what,
                        bool whole, double *number) {
    if (!expect(document, node, what, NODE_SCALAR, "a number"))
        return false;
    const char *fault = spelling_number(node->text, whole, number);
    return !fault || FAIL_AT(document, node->line, "%s: %s %s", what, describe(document, node), fault);
}

bool read_numbers(const struct document *document, const struct node *node, const char *what, size_t count,
                  double numbers[]) {
    if (!expect(document, node, what, NODE_LIST, "a list of numbers"))
        return false;
    if (node->items.count != count)
        return FAIL_AT(document, node->line, "'%s' needs %zu numbers here, but has %zu%s", what, count,
                       node->items.count,
                       node->flow && node->items.count > count ? "; a comma inside a number splits it in two"
                                                               : "");
    for (size_t i = 0; i < count; i++)
        if (!read_number(document, node->items.items[i], what, false, &numbers[i]))
            return false;
    return true;
}

bool get_text(const struct document *document, const struct node *map, const char *key, const char **text) {
    const struct node *node = node_get(map, key);
    if (node)
        *text = node->text;
    return !node || expect(document, node, key, NODE_SCALAR, "text");
}

bool get_name(const struct document *document, const struct node *map, const char *key, const char **name) {
    const struct node *node = node_get(map, key);
    return !node || read_name(document, node, key, name);
}

bool get_flag(const struct document *document, const struct node *map, const char *key, bool *flag) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "n", "y", "0", "1"};
    const struct node *node = node_get(map, key);
    for (size_t i = 0; node && node->text && i < sizeof words / sizeof *words; i++) {
        if (strlen(node->text) == strlen(words[i]) && name_has_suffix(node->text, words[i])) {
            *flag = i % 2;
            return true;
        }
    }
    return !node || FAIL_AT(document, node->line, "'%s' must be true or false, but is %s", key,
                            describe(document, node));
}

bool get_number(const struct document *document, const struct node *map, const char *key, double *number) {
    const struct node *node = node_get(map, key);
    return !node || read_number(document, node, key, false, number);
}

bool get_count(const struct document *document, const struct node *map, const char *key, size_t least,
               size_t *count) {
    const struct node *node = node_get(map, key);
    double number;
    if (!node || !read_number(document, node, key, true, &number))
        return !node;
    if (number < (double)least || number > INT32_MAX)
        return FAIL_AT(document, node->line, "'%s' must be from %zu to %d, but is %s", key, least, INT32_MAX,
                       describe(document, node));
    *count = (size_t)number;
    return true;
}

bool get_list(const struct document *document, const struct node *map, const char *key,
              const struct node **list) {
    static const struct node empty = {.kind = NODE_LIST};
    const struct node *node = node_get(map, key);
    *list = node ? node : &empty;
    return expect(document, *list, key, NODE_LIST, "a list");
}
