// Which of many placed boxes lie near each other, in time that is near linear in their number.
#ifndef SHIPCAP_DISCOVER_CONTACTS_H
#define SHIPCAP_DISCOVER_CONTACTS_H

#include "correlator/base/box.h"
#include "correlator/base/pool.h"

struct contact {
    size_t small, large;
    double gap;
};
typedef LIST(struct contact) contact_list;

// Adds the pairs among `boxes[first .. end)` whose gap is at most `reach` plus `share` of the larger's
// diagonal. Boxes of radius 0 are left out.
void contacts_find(struct pool *pool, const struct placed_box *boxes, size_t first, size_t end, double share,
                   double reach, contact_list *contacts);

#endif
