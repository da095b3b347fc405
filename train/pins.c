#include "train/pins.h"

#include <string.h>

static const double LARGEST_RATIO = 1e6;

void pins_init(pins *p) {
  *p = (pins){g_array_new(FALSE, FALSE, sizeof(pin)), g_string_chunk_new(1024)};
}

void pins_clear(pins *p) {
  g_array_unref(p->all);
  g_string_chunk_free(p->texts);
}

/* The number of pins whose names sort before this one or, if `inclusive`, with it. */
static unsigned count_before(const pins *p, const char *function, bool inclusive) {
  unsigned low = 0, high = p->all->len;
  while (low < high) {
    unsigned middle = (low + high) / 2;
    if (strcmp(pins_at(p, middle)->function, function) < (int)inclusive)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static const char *keep(pins *p, const char *text) {
  return text && *text ? g_string_chunk_insert(p->texts, text) : NULL;
}

void pins_add(pins *p, const pin *added) {
  pin copy = *added;
  copy.function = g_string_chunk_insert(p->texts, added->function);
  copy.plan.passes = keep(p, added->plan.passes);
  copy.plan.pass_options = keep(p, added->plan.pass_options);
  copy.plan.backend_options = keep(p, added->plan.backend_options);
  g_array_insert_val(p->all, count_before(p, copy.function, true), copy);
}

void pins_remove(pins *p, const char *function) {
  unsigned first = count_before(p, function, false);
  g_array_remove_range(p->all, first, count_before(p, function, true) - first);
}

void pins_set_level(pins *p, const char *function, const char *level) {
  pin plain = {function, .compile_ratio = 1, .slowdown = 1};
  plan_parse(level, &plain.plan, NULL);
  pins_remove(p, function);
  pins_add(p, &plain);
}

const pin *pins_named(const pins *p, const char *function, unsigned *count) {
  unsigned first = count_before(p, function, false);
  *count = count_before(p, function, true) - first;
  return *count ? pins_at(p, first) : NULL;
}

static const char *or_empty(const char *text) { return text ? text : ""; }

GVariant *pins_encode(const pins *p) {
  GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(PINS_TYPE));
  for (unsigned i = 0; i < p->all->len; i++) {
    const pin *each = pins_at(p, i);
    g_variant_builder_add(&list, "(^aysssutdd)", each->function, or_empty(each->plan.passes),
                          or_empty(each->plan.pass_options), or_empty(each->plan.backend_options),
                          each->plan.codegen_level, each->plan.modifier, each->compile_ratio,
                          each->slowdown);
  }
  return g_variant_builder_end(&list);
}

#define WORD G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-="

static bool is_made_of(const char *text, const char *characters) {
  return !text[strspn(text, characters)];
}

static bool is_ratio(double x) { return x > 0 && x <= LARGEST_RATIO; }

static bool is_valid(const pin *p) {
  return is_made_of(p->plan.passes, WORD "<>();,") && is_made_of(p->plan.pass_options, WORD " ") &&
         is_made_of(p->plan.backend_options, WORD " ") && p->plan.codegen_level <= 3 &&
         p->plan.modifier <= MODIFIER_O2 && is_ratio(p->compile_ratio) && is_ratio(p->slowdown);
}

bool pins_decode(pins *p, GVariant *value) {
  GVariantIter list;
  g_variant_iter_init(&list, value);
  const char *previous = "";
  for (pin next; g_variant_iter_next(&list, "(^&ay&s&s&sutdd)", &next.function, &next.plan.passes,
                                     &next.plan.pass_options, &next.plan.backend_options,
                                     &next.plan.codegen_level, &next.plan.modifier,
                                     &next.compile_ratio, &next.slowdown);
       previous = next.function) {
    if (!is_valid(&next) || strcmp(previous, next.function) > 0) return false;
    pins_add(p, &next);
  }
  return true;
}
