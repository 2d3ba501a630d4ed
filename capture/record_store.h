// The bytes of a capture in the making. Equal contents are stored once.
#ifndef SHIPCAP_RECORD_STORE_H
#define SHIPCAP_RECORD_STORE_H

#include "format.h"
#include "platform.h"

typedef struct shipcap_content_slot {
    uint64_t hash;
    uint32_t size;
    uint32_t number_plus_one; // 0: the slot is free
} shipcap_content_slot;

// Open addressing, at most half full.
typedef struct shipcap_content_table {
    shipcap_content_slot *slots;
    size_t capacity; // a power of two
    uint32_t count;
} shipcap_content_table;

typedef struct shipcap_record_store {
    shipcap_region region;
    size_t size;
    uint64_t limit;
    shipcap_capture_ending ending; // any but COMPLETE: nothing more is stored
    shipcap_content_table tables[CONTENT_TYPE_COUNT];
} shipcap_record_store;

// Returns false if there is no memory. Destroy the store in either case.
bool shipcap_store_create(shipcap_record_store *store, uint64_t limit);
void shipcap_store_destroy(shipcap_record_store *store);

// The first reason stands.
void shipcap_store_stop(shipcap_record_store *store, shipcap_capture_ending ending);

// Returns false if the store has stopped, now or earlier.
bool shipcap_store_append(shipcap_record_store *store, record_type type, const void *payload, uint32_t size);

// The number of a content, which is appended if it is new. FORMAT_NONE if the store has stopped.
uint32_t shipcap_store_content(shipcap_record_store *store, record_type type, const void *bytes,
                               uint32_t size);

// The two halves of that, for a content that is known by another hash than that of its stored bytes.
uint32_t shipcap_store_find(const shipcap_record_store *store, record_type type, uint64_t hash,
                            uint32_t size);
uint32_t shipcap_store_add(shipcap_record_store *store, record_type type, uint64_t hash, const void *bytes,
                           uint32_t size);

// Drops all after `kept_size`, and appends the end record, for which there is always room.
void shipcap_store_finish(shipcap_record_store *store, size_t kept_size);

#endif
