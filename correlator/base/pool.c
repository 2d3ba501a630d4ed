#include "correlator/base/pool.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The header of each allocation, in a ring. Two pointers keep what follows as aligned as malloc does.
struct block {
    struct block *previous, *next;
};

struct pool {
    struct block ring;
    struct pool *child, *sibling;
};

void *pool_checked(void *memory) {
    if (!memory) {
        fputs("shipcap: out of memory\n", stderr);
        _Exit(2);
    }
    return memory;
}

static size_t block_size(size_t count, size_t size) {
    if (size && count > (PTRDIFF_MAX - sizeof(struct block)) / size)
        pool_checked(NULL);
    return sizeof(struct block) + count * size;
}

static void *link_block(struct pool *pool, struct block *block) {
    *block = (struct block){&pool->ring, pool->ring.next};
    block->previous->next = block->next->previous = block;
    return block + 1;
}

static struct block *unlink_block(void *items) {
    if (!items)
        return NULL;
    struct block *block = (struct block *)items - 1;
    block->previous->next = block->next;
    block->next->previous = block->previous;
    return block;
}

struct pool *pool_create(void) {
    struct pool *pool = pool_checked(calloc(1, sizeof *pool));
    pool->ring = (struct block){&pool->ring, &pool->ring};
    return pool;
}

struct pool *pool_create_child(struct pool *parent) {
    struct pool *pool = pool_create();
    pool->sibling = parent->child;
    return parent->child = pool;
}

void pool_destroy(struct pool *pool) {
    if (!pool)
        return;
    for (struct pool *child = pool->child, *next; child; child = next) {
        next = child->sibling;
        pool_destroy(child);
    }
    for (struct block *block = pool->ring.next, *next; block != &pool->ring; block = next) {
        next = block->next;
        free(block);
    }
    free(pool);
}

void *pool_alloc(struct pool *pool, size_t count, size_t size) {
    return link_block(pool, pool_checked(calloc(1, block_size(count, size))));
}

void pool_release(void *items) {
    free(unlink_block(items));
}

void *pool_grow(struct pool *pool, void *items, size_t *capacity, size_t needed, size_t size) {
    if (items && needed <= *capacity)
        return items;
    *capacity = needed > 2 * *capacity + 4 ? needed : 2 * *capacity + 4;
    return link_block(pool, pool_checked(realloc(unlink_block(items), block_size(*capacity, size))));
}

char *pool_format(struct pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = pool_alloc(pool, size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, size, compare);
}

int compare_doubles(const void *a, const void *b) {
    return ORDER(*(const double *)a, *(const double *)b);
}

int compare_sizes(const void *a, const void *b) {
    return ORDER(*(const size_t *)a, *(const size_t *)b);
}

int compare_texts(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
