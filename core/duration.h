/* duration.h: lengths of time as people type and read them. Inside the program they are seconds. */
#pragma once

#include "core/error.h"

/* Reads a positive duration such as 90s, 5m, 1.5h, 500ms or 1h30m. A lone number is seconds. */
bool duration_parse(const char *text, double *seconds, GError **error);

/* "45s", "2m05s" or "1h30m", which duration_parse reads back. Free with g_free. */
char *duration_text_new(double seconds);
