// Names and numbers as people spell them.
#ifndef SHIPCAP_BASE_SPELLING_H
#define SHIPCAP_BASE_SPELLING_H

#include <stdbool.h>
#include <stdint.h>

#include "correlator/base/pool.h"

// "; did you mean 'x'?" for the choice that `word` most likely misspells, or else "; expected one of: a, b".
const char *spelling_hint(struct pool *pool, const char *word, const char *const choices[], size_t count);
// "a, b, c", cut short if there are many.
const char *spelling_list(struct pool *pool, const char *const words[], size_t count);

const char *text_join(struct pool *pool, const text_list *pieces);

// Reads a finite number: `+12`, `1.2e3`, `0x4C`, `1 234`, `1_234`, `1,234.5`, `0,5`, a typographic minus.
// Returns NULL, or what is wrong, to follow the text in a sentence.
const char *spelling_number(const char *text, bool whole, double *number);

// The character at `*text`, which moves past it. A byte that is not UTF-8 gives NOT_UTF8.
uint32_t utf8_next(const char **text);
#define NOT_UTF8 UINT32_MAX
// False for controls, line breaks and what else YAML cannot hold unescaped.
bool is_printable(uint32_t character);

// `text` with each byte that is not printable UTF-8 spelt \xNN.
const char *text_printable(struct pool *pool, const char *text);

enum { MAX_NAME = 255 };
// NULL if `name` may name a ship or a part, or else what is wrong.
const char *name_fault(const char *name);
// `bdy_04` for `e106_bdy_04` and `bdy_04`.
const char *name_without_prefix(const char *ship, const char *name);
uint64_t text_key(const char *text);
// Equal for two names of one part.
uint64_t name_key(const char *ship, const char *name);
bool name_has_suffix(const char *name, const char *suffix); // without regard to case

#endif
