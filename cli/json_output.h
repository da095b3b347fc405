/* json_output.h: JSON that is valid whatever the names and numbers in it. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>

static inline json_t *json_from_text(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return json_string(valid);
}

static inline json_t *json_from_number(double x) {
  return isfinite(x) ? json_real(x) : json_null();
}

static inline void json_print_take(json_t *value) {
  json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
  json_decref(value);
}
