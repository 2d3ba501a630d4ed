#include "reader.h"

#include "shader_inputs.h"
#include "vertex_format.h"

#include <stdlib.h>
#include <string.h>

// Weights, normals and instance data may flow into the position too. The position itself changes from vertex
// to vertex, has three components or more, is stored at least as precisely as they are, and comes first.
static uint32_t position_likeness(const shipcap_attribute *attribute) {
    const shipcap_vertex_format *format = shipcap_vertex_format_find(attribute->format);
    return (attribute->stride_words ? 1u << 9 : 0) | (attribute->by_vertex_index ? 1u << 8 : 0) |
           (format->components >= 3 ? 1u << 7 : 0) | (uint32_t)format->bits[0] << 1 |
           (format->components == 3 ? 1u : 0);
}

static bool is_likelier_position(const shipcap_attribute *a, const shipcap_attribute *b) {
    if (position_likeness(a) != position_likeness(b))
        return position_likeness(a) > position_likeness(b);
    return a->fetch_constant == b->fetch_constant && a->offset_words < b->offset_words;
}

static const shipcap_attribute *choose_position(const shipcap_capture_shader *shader, uint64_t sources) {
    const shipcap_attribute *position = NULL;
    for (size_t i = 0; i < shader->attribute_count; i++)
        if (sources >> i & 1 && (!position || is_likelier_position(&shader->attributes[i], position)))
            position = &shader->attributes[i];
    return position;
}

bool shipcap_reader_load_shader(const reader_content *record, shipcap_capture_shader *shader) {
    memset(shader, 0, sizeof *shader);
    if (!record->size)
        return true;
    uint32_t *microcode = malloc(record->size);
    if (!microcode)
        return false;
    shader->hash = record->hash;
    shader->microcode = memcpy(microcode, record->bytes, record->size);
    shader->microcode_words = record->size / 4;
    xenos_swap_words(microcode, shader->microcode_words);

    shipcap_shader_inputs inputs;
    if (!shipcap_shader_inputs_find(microcode, shader->microcode_words, &inputs) || !inputs.attribute_count)
        return true;
    shipcap_attribute *attributes = malloc(inputs.attribute_count * sizeof *attributes);
    if (!attributes)
        return false;
    shader->attributes = memcpy(attributes, inputs.attributes, inputs.attribute_count * sizeof *attributes);
    shader->attribute_count = inputs.attribute_count;
    shader->position = choose_position(shader, inputs.position_sources);
    return true;
}

void shipcap_reader_free_shader(shipcap_capture_shader *shader) {
    free((void *)shader->microcode);
    free((void *)shader->attributes);
}
