#ifndef SHIPCAP_ARRAY_H
#define SHIPCAP_ARRAY_H

#include <stddef.h>

// A growing array. Zeroed is empty; free `items` when done.
typedef struct shipcap_array {
    void *items;
    size_t count;
    size_t capacity;
} shipcap_array;

// Adds an item and returns it, unset. Returns NULL, and changes nothing, if there is no memory.
void *shipcap_array_push(shipcap_array *array, size_t item_size);

#endif
