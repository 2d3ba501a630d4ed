#include "array.h"

#include <stdint.h>
#include <stdlib.h>

void *shipcap_array_push(shipcap_array *array, size_t item_size) {
    if (array->count == array->capacity) {
        size_t capacity = array->capacity ? array->capacity * 2 : 16;
        void *items = capacity <= SIZE_MAX / item_size ? realloc(array->items, capacity * item_size) : NULL;
        if (!items)
            return NULL;
        array->items = items;
        array->capacity = capacity;
    }
    return (char *)array->items + item_size * array->count++;
}
