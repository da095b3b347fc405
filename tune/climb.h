/* climb.h: one sitting of a search for ordered plans. In each round every target measures a few new
 * recipes, and measures again those that might be its best. */
#pragma once

#include "tune/ledger.h"

typedef struct {
  uint32_t seed;
  const GArray *starts; /* of recipe: tried first; may be NULL */
  double length_ms;     /* after which it starts no round, unless it is the last */
  unsigned most_rounds; /* 0 for no limit */
  bool last;            /* it ends by settling on the champions, and shrinking them */
} climb_options;

/* Uses up the rig, and saves the ledger as it goes. */
bool climb(ledger *l, rig *r, const climb_options *options, const budget *b, GError **error);
