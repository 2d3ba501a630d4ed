#include "record_store.h"

#include <stdlib.h>
#include <string.h>

enum { END_BYTES = sizeof(record_header) + sizeof(end_record), FIRST_TABLE_CAPACITY = 256 };

bool shipcap_store_create(shipcap_record_store *store, uint64_t limit) {
    memset(store, 0, sizeof *store);
    store->limit = limit;
    if (!shipcap_region_reserve(&store->region, limit) ||
        !shipcap_region_commit(&store->region, sizeof(file_header) + END_BYTES))
        return false;
    file_header header;
    memcpy(header.magic, FORMAT_MAGIC, FORMAT_MAGIC_SIZE);
    header.version = FORMAT_VERSION;
    header.version_inverted = ~FORMAT_VERSION;
    memcpy(store->region.bytes, &header, sizeof header);
    store->size = sizeof header;
    return true;
}

void shipcap_store_destroy(shipcap_record_store *store) {
    for (size_t type = 0; type < CONTENT_TYPE_COUNT; type++)
        free(store->tables[type].slots);
    shipcap_region_release(&store->region);
}

void shipcap_store_stop(shipcap_record_store *store, shipcap_capture_ending ending) {
    if (store->ending == SHIPCAP_ENDING_COMPLETE)
        store->ending = ending;
}

static bool make_room(shipcap_record_store *store, uint32_t payload_size) {
    if (store->ending != SHIPCAP_ENDING_COMPLETE)
        return false;
    uint64_t needed = (uint64_t)store->size + sizeof(record_header) + payload_size + END_BYTES;
    if (needed > store->limit)
        shipcap_store_stop(store, SHIPCAP_ENDING_SIZE_LIMIT);
    else if (!shipcap_region_commit(&store->region, needed))
        shipcap_store_stop(store, SHIPCAP_ENDING_NO_MEMORY);
    return store->ending == SHIPCAP_ENDING_COMPLETE;
}

// Returns the payload's hash. It is taken from the copy, as the guest may be writing to the original.
static uint64_t write_record(shipcap_record_store *store, record_type type, const void *payload,
                             uint32_t size) {
    unsigned char *at = store->region.bytes + store->size;
    record_header header;
    if (size)
        memcpy(at + sizeof header, payload, size);
    header.type = (uint32_t)type;
    header.size = size;
    header.payload_hash = shipcap_hash(at + sizeof header, size);
    header.header_hash = format_header_hash(&header, store->size);
    memcpy(at, &header, sizeof header);
    store->size += sizeof header + size;
    return header.payload_hash;
}

bool shipcap_store_append(shipcap_record_store *store, record_type type, const void *payload, uint32_t size) {
    if (!make_room(store, size))
        return false;
    write_record(store, type, payload, size);
    return true;
}

// The content's slot, or the free one where it belongs.
static shipcap_content_slot *find_slot(const shipcap_content_table *table, uint64_t hash, uint32_t size) {
    for (size_t i = (size_t)hash;; i++) {
        shipcap_content_slot *slot = &table->slots[i & (table->capacity - 1)];
        if (!slot->number_plus_one || (slot->hash == hash && slot->size == size))
            return slot;
    }
}

static bool make_slot(shipcap_record_store *store, shipcap_content_table *table) {
    if (table->count < table->capacity / 2)
        return true;
    shipcap_content_table grown = *table;
    grown.capacity = table->capacity ? table->capacity * 4 : FIRST_TABLE_CAPACITY;
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots) {
        shipcap_store_stop(store, SHIPCAP_ENDING_NO_MEMORY);
        return false;
    }
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].number_plus_one)
            *find_slot(&grown, table->slots[i].hash, table->slots[i].size) = table->slots[i];
    free(table->slots);
    *table = grown;
    return true;
}

static uint32_t number_content(shipcap_content_table *table, uint64_t hash, uint32_t size) {
    shipcap_content_slot *slot = find_slot(table, hash, size);
    slot->hash = hash;
    slot->size = size;
    slot->number_plus_one = ++table->count;
    return table->count - 1;
}

uint32_t shipcap_store_find(const shipcap_record_store *store, record_type type, uint64_t hash,
                            uint32_t size) {
    const shipcap_content_table *table = &store->tables[type];
    // A free slot gives 0 - 1, which is FORMAT_NONE.
    return table->count ? find_slot(table, hash, size)->number_plus_one - 1 : FORMAT_NONE;
}

uint32_t shipcap_store_add(shipcap_record_store *store, record_type type, uint64_t hash, const void *bytes,
                           uint32_t size) {
    if (!make_slot(store, &store->tables[type]) || !shipcap_store_append(store, type, bytes, size))
        return FORMAT_NONE;
    return number_content(&store->tables[type], hash, size);
}

uint32_t shipcap_store_content(shipcap_record_store *store, record_type type, const void *bytes,
                               uint32_t size) {
    uint32_t number = shipcap_store_find(store, type, shipcap_hash(bytes, size), size);
    if (number != FORMAT_NONE)
        return number;
    if (!make_slot(store, &store->tables[type]) || !make_room(store, size))
        return FORMAT_NONE;
    return number_content(&store->tables[type], write_record(store, type, bytes, size), size);
}

void shipcap_store_finish(shipcap_record_store *store, size_t kept_size) {
    end_record end;
    end.ending = (uint32_t)store->ending;
    store->size = kept_size;
    write_record(store, RECORD_END, &end, sizeof end);
}
