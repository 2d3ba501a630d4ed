// Edits a table's text: one block changes, and every other byte stays.
#ifndef SHIPCAP_TABLE_SPLICE_H
#define SHIPCAP_TABLE_SPLICE_H

#include "correlator/base/document.h"
#include "correlator/table/table.h"

// The text of the UTF-8 table with `placement` in place of the block `old`, or after the last block if
// that is NULL. Comments in the old block stay with their entries. Unusual YAML can defeat this, so the
// caller must read the result back.
const char *table_splice(const struct document *document, const struct node *old,
                         const struct placement *placement);

#endif
