#include "correlator/trace/memory.h"

#include <string.h>

#include "capture/xenos.h"

enum { PAGE_BYTES = 4096, PAGE_COUNT = XENOS_MEMORY_SIZE / PAGE_BYTES };

struct page {
    size_t waiting;       // 1 + the index of the record that has its bytes; 0 if they are in the image
    bool whole;           // every byte has been shown
    unsigned char *shown; // otherwise NULL, or a flag for each byte
};

struct guest_memory {
    struct pool *pool;
    struct page *pages;
    char *image;
    LIST(struct trace_record) records;
    LIST(char) scratch;
    size_t damage;
};

// The part of a range that lies in one page.
struct part {
    size_t start, size;
};

static struct part part_in_page(size_t page, size_t address, size_t size) {
    size_t base = page * PAGE_BYTES, start = address > base ? address - base : 0, end = address + size - base;
    return (struct part){start, (end < PAGE_BYTES ? end : PAGE_BYTES) - start};
}

struct guest_memory *guest_memory_create(struct pool *pool) {
    struct guest_memory *memory = POOL_NEW(pool, struct guest_memory, 1);
    memory->pool = pool;
    memory->pages = POOL_NEW(pool, struct page, PAGE_COUNT);
    memory->image = pages_reserve(XENOS_MEMORY_SIZE);
    return memory;
}

void guest_memory_destroy(struct guest_memory *memory) {
    pages_release(memory->image, XENOS_MEMORY_SIZE);
}

static void decode(struct guest_memory *memory, const struct trace_record *record, char *out) {
    if (!trace_record_decode(record, out) && !memory->damage)
        memory->damage = record->offset;
}

// Brings a page into the image, and with it the others of its record that nothing has replaced since.
static void settle(struct guest_memory *memory, size_t page) {
    size_t waiting = memory->pages[page].waiting;
    if (!waiting)
        return;
    const struct trace_record *record = &memory->records.items[waiting - 1];
    struct page *pages = &memory->pages[record->target / PAGE_BYTES];
    size_t count = record->size / PAGE_BYTES, current = 0;
    for (size_t i = 0; i < count; i++)
        current += pages[i].waiting == waiting;
    if (current < count)
        LIST_RESERVE(memory->pool, memory->scratch, record->size);
    char *place = memory->image + record->target, *decoded = current < count ? memory->scratch.items : place;
    decode(memory, record, decoded);
    for (size_t i = 0; i < count; i++) {
        if (pages[i].waiting != waiting)
            continue;
        pages[i].waiting = 0;
        if (decoded != place)
            memcpy(place + i * PAGE_BYTES, decoded + i * PAGE_BYTES, PAGE_BYTES);
    }
}

static void show_part(struct guest_memory *memory, size_t number, struct part part) {
    struct page *page = &memory->pages[number];
    settle(memory, number);
    if (page->whole)
        return;
    if (!page->shown)
        page->shown = POOL_NEW(memory->pool, unsigned char, PAGE_BYTES);
    memset(page->shown + part.start, 1, part.size);
}

void guest_memory_store(struct guest_memory *memory, const struct trace_record *record) {
    if (!record->size)
        return;
    bool can_wait = record->target % PAGE_BYTES == 0 && record->size % PAGE_BYTES == 0;
    if (can_wait)
        LIST_ADD(memory->pool, memory->records, *record);
    for (size_t i = record->target / PAGE_BYTES; i * PAGE_BYTES < record->target + record->size; i++) {
        struct part part = part_in_page(i, record->target, record->size);
        if (part.size < PAGE_BYTES) {
            show_part(memory, i, part);
        } else {
            memory->pages[i].waiting = can_wait ? memory->records.count : 0;
            memory->pages[i].whole = true;
        }
    }
    if (!can_wait)
        decode(memory, record, memory->image + record->target);
}

static bool is_shown(const struct page *page, struct part part) {
    return page->whole || (page->shown && !memchr(page->shown + part.start, 0, part.size));
}

const void *guest_memory_read(struct guest_memory *memory, uint32_t address, uint32_t size) {
    for (size_t i = address / PAGE_BYTES; i * PAGE_BYTES < (size_t)address + size; i++) {
        if (!is_shown(&memory->pages[i], part_in_page(i, address, size)))
            return NULL;
        settle(memory, i);
    }
    return memory->damage ? NULL : memory->image + address;
}

size_t guest_memory_damage(const struct guest_memory *memory) {
    return memory->damage;
}
