// A YAML or JSON file as a tree, through libyaml. Everything lives in the caller's pool.
#ifndef SHIPCAP_BASE_DOCUMENT_H
#define SHIPCAP_BASE_DOCUMENT_H

#include "correlator/base/message.h"
#include "correlator/base/pool.h"

enum { DOCUMENT_MAX_BYTES = 64 << 20, DOCUMENT_MAX_NODES = 4000000, DOCUMENT_MAX_DEPTH = 32 };

// Bytes of the file, from `start` up to `end`.
struct span {
    size_t start, end;
};

enum node_kind { NODE_NULL, NODE_SCALAR, NODE_LIST, NODE_MAP };

struct node {
    enum node_kind kind;
    bool quoted; // a scalar that is text whatever it looks like
    bool flow;   // a list or map in brackets
    const char *text;
    LIST(const struct node *) items; // a map's keys, which are distinct scalars, and values take turns
    size_t line;
    struct span span;
};

struct document {
    struct pool *pool;
    const char *path;
    struct error *error;     // where the getters report
    const struct node *root; // NODE_NULL for an empty file
    const char *bytes;       // end in NUL
    size_t size;
    bool utf16; // then spans and comments are not known
    LIST(struct span) comments;
};

bool document_read(struct pool *pool, const char *path, struct document *document, struct error *error);
bool document_parse(struct pool *pool, const char *path, const char *bytes, size_t size,
                    struct document *document, struct error *error);

// Sets "FILE:LINE: cause".
void document_error(const struct document *document, size_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define FAIL_AT(document, line, ...) (document_error(document, line, __VA_ARGS__), false)

// NULL if the key is absent or has no value.
const struct node *node_get(const struct node *map, const char *key);
bool node_equal(const struct node *a, const struct node *b);
// `note`, `comment` and `x-...`, which any map may carry.
bool is_remark_key(const char *key);

// Checks that `node` is a map with no key but these and remarks, and with values for the first `required`.
// `keys` ends in NULL; `what` is the map in a sentence ("a part").
bool expect_map(const struct document *document, const struct node *node, const char *what,
                const char *const keys[], size_t required);
// `what` is a key, here and below.
bool read_name(const struct document *document, const struct node *node, const char *what, const char **name);
// A list of exactly `count`.
bool read_numbers(const struct document *document, const struct node *node, const char *what, size_t count,
                  double numbers[]);

// These leave the value alone if `key` is absent.
bool get_text(const struct document *document, const struct node *map, const char *key, const char **text);
bool get_name(const struct document *document, const struct node *map, const char *key, const char **name);
bool get_flag(const struct document *document, const struct node *map, const char *key, bool *flag);
bool get_number(const struct document *document, const struct node *map, const char *key, double *number);
bool get_count(const struct document *document, const struct node *map, const char *key, size_t least,
               size_t *count);
// An absent list is an empty one.
bool get_list(const struct document *document, const struct node *map, const char *key,
              const struct node **list);

#endif
