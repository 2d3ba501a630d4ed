// Memory with one owner: whatever is taken from a pool lives until the pool is destroyed.
// A pool belongs to one thread at a time. When memory runs out the program ends with a message and
// status 2; that is why nothing in capture/, which runs inside the emulator, uses pools.
#ifndef SHIPCAP_BASE_POOL_H
#define SHIPCAP_BASE_POOL_H

#include <stddef.h>

struct pool;

struct pool *pool_create(void) __attribute__((returns_nonnull));
// A pool that is destroyed with its parent, and may be used by another thread meanwhile.
struct pool *pool_create_child(struct pool *parent) __attribute__((returns_nonnull));
// Only for pools without a parent. Accepts NULL.
void pool_destroy(struct pool *pool);

// Returns `memory`; NULL is taken for memory running out.
void *pool_checked(void *memory) __attribute__((returns_nonnull));

// Zeroed.
void *pool_alloc(struct pool *pool, size_t count, size_t size) __attribute__((returns_nonnull));
// Gives one allocation back early. Accepts NULL.
void pool_release(void *items);
// Returns `items`, moved if need be, with room for `needed` elements. New room is not zeroed.
void *pool_grow(struct pool *pool, void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));
char *pool_format(struct pool *pool, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));

#define POOL_NEW(pool, type, count) ((type *)pool_alloc(pool, count, sizeof(type)))

// A growing array; all zeros is an empty one. LIST_ADD evaluates `list` more than once.
#define LIST(type)                                            \
    struct {                                                  \
        type *items; /* NOLINT(bugprone-macro-parentheses) */ \
        size_t count, capacity;                               \
    }

#define LIST_RESERVE(pool, list, needed) \
    ((list).items = pool_grow(pool, (list).items, &(list).capacity, needed, sizeof *(list).items))

#define LIST_ADD(pool, list, ...)                       \
    do {                                                \
        if ((list).count == (list).capacity)            \
            LIST_RESERVE(pool, list, (list).count + 1); \
        (list).items[(list).count] = (__VA_ARGS__);     \
        (list).count++;                                 \
    } while (0)

// qsort, which must not be given the null pointer of an empty list.
void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
#define LIST_SORT(list, compare) sort_items((list).items, (list).count, sizeof *(list).items, compare)
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

int compare_texts(const void *a, const void *b);
int compare_doubles(const void *a, const void *b);
// Of size_t, or of records that start with one.
int compare_sizes(const void *a, const void *b);

// The index that stands for "there is none".
#define NONE ((size_t)-1)

typedef LIST(size_t) index_list;
typedef LIST(const char *) text_list;

#endif
