#include "core/duration.h"

#include <math.h>
#include <string.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };
static const double longest = 365 * DAY;

/* The unit's length in seconds, or 0 for an unknown one. */
static double unit_seconds(const char *word) {
  static const struct {
    const char *spellings[6];
    double seconds;
  } units[] = {{{"ms"}, 0.001},
               {{"s", "sec", "secs", "second", "seconds"}, 1},
               {{"m", "min", "mins", "minute", "minutes"}, MINUTE},
               {{"h", "hr", "hour", "hours"}, HOUR},
               {{"d", "day", "days"}, DAY}};
  for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
    if (g_strv_contains(units[i].spellings, word)) return units[i].seconds;
  return 0;
}

/* Takes the run of these characters at the cursor, and the spaces after it. */
static char *word_take(const char **cursor, const char *characters) {
  size_t length = strspn(*cursor, characters);
  char *word = g_ascii_strdown(*cursor, (gssize)length);
  *cursor += length + strspn(*cursor + length, " \t");
  return word;
}

bool duration_parse(const char *text, double *seconds, GError **error) {
  const char *cursor = text + strspn(text, " \t");
  double total = 0;
  do {
    g_autofree char *digits = word_take(&cursor, G_CSET_DIGITS ".");
    g_autofree char *word = word_take(&cursor, G_CSET_a_2_z G_CSET_A_2_Z);
    bool lone_number = !*word && !*cursor && total == 0;
    double unit = lone_number ? 1 : unit_seconds(word);
    char *end = NULL;
    total += g_ascii_strtod(digits, &end) * unit;
    if (end == digits || *end || unit == 0)
      return fail(error, "'%s' is not a duration: write it like 90s, 5m or 1.5h", text);
  } while (*cursor);
  if (total <= 0 || total > longest)
    return fail(error, "duration '%s' must be above zero and at most a year", text);
  *seconds = total;
  return true;
}

char *duration_text_new(double seconds) {
  long whole = lround(CLAMP(seconds, 0, longest));
  if (whole < MINUTE) return g_strdup_printf("%lds", whole);
  if (whole < HOUR) return g_strdup_printf("%ldm%02lds", whole / MINUTE, whole % MINUTE);
  return g_strdup_printf("%ldh%02ldm", whole / HOUR, whole % HOUR / MINUTE);
}
