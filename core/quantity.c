#include "core/quantity.h"

#include <math.h>
#include <string.h>

bool quantity_parse(const char *text, quantity_kind kind, double *amount, GError **error) {
  static const char prefixes[] = "kmgt";
  static const double largest = 1e18;
  static const char *const byte_units[] = {"b", "ib", NULL};
  char *end = NULL;
  double number = g_ascii_strtod(text, &end);
  g_autofree char *unit = g_strstrip(g_ascii_strdown(end, -1));
  const char *prefix = *unit ? strchr(prefixes, *unit) : NULL, *rest = prefix ? unit + 1 : unit;
  if (prefix) number *= pow(kind, (double)(prefix - prefixes + 1));
  bool known = !*rest || (kind == QUANTITY_BYTES && g_strv_contains(byte_units, rest));
  if (end == text || !known || !(number >= 1 && number <= largest))
    return fail(error, "'%s' is not %s", text,
                kind == QUANTITY_BYTES ? "a size: write it like 64K or 8M"
                                       : "a count of at least 1: write it like 500, 20k or 5M");
  *amount = number;
  return true;
}
