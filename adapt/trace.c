#include "adapt/trace.h"

#include <math.h>

const sealed_format trace_format = {"trace", "JTTRACE", 1, "(a(ayu)aa(uud))"};

static void function_clear(void *function) { g_free(((traced_function *)function)->name); }

trace *trace_new(void) {
  trace *t = g_new(trace, 1);
  *t = (trace){g_array_new(FALSE, FALSE, sizeof(traced_function)),
               g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
  g_array_set_clear_func(t->functions, function_clear);
  return t;
}

void trace_free(trace *t) {
  if (!t) return;
  g_array_unref(t->functions);
  g_ptr_array_unref(t->intervals);
  g_free(t);
}

void trace_add_function(trace *t, const char *name, uint32_t code_bytes) {
  traced_function function = {g_strdup(name), code_bytes};
  g_array_append_val(t->functions, function);
}

GArray *trace_add_interval(trace *t) {
  GArray *interval = g_array_new(FALSE, FALSE, sizeof(activity));
  g_ptr_array_add(t->intervals, interval);
  return interval;
}

GVariant *trace_encode(const trace *t) {
  GVariantBuilder functions = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayu)"));
  GVariantBuilder intervals = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa(uud)"));
  for (uint32_t f = 0; f < t->functions->len; f++)
    g_variant_builder_add(&functions, "(^ayu)", trace_function(t, f)->name,
                          trace_function(t, f)->code_bytes);
  for (unsigned i = 0; i < t->intervals->len; i++) {
    const GArray *interval = t->intervals->pdata[i];
    g_variant_builder_add_value(&intervals,
                                g_variant_new_fixed_array(G_VARIANT_TYPE("(uud)"), interval->data,
                                                          interval->len, sizeof(activity)));
  }
  return g_variant_new("(a(ayu)aa(uud))", &functions, &intervals);
}

static bool decode_interval(trace *t, GVariant *value) {
  size_t count = 0;
  const activity *all = g_variant_get_fixed_array(value, &count, sizeof *all);
  for (size_t i = 0; i < count; i++)
    if (all[i].function >= t->functions->len || !isfinite(all[i].amount) || all[i].amount < 0)
      return false;
  g_array_append_vals(trace_add_interval(t), all, (unsigned)count);
  return true;
}

trace *trace_load(const char *path, GError **error) {
  g_autoptr(GVariant) value = sealed_load(&trace_format, path, error);
  if (!value) return NULL;
  g_autoptr(GVariantIter) functions = NULL;
  g_autoptr(GVariantIter) intervals = NULL;
  g_variant_get(value, "(a(ayu)aa(uud))", &functions, &intervals);
  g_autoptr(trace) t = trace_new();
  const char *name = NULL;
  for (uint32_t size = 0; g_variant_iter_next(functions, "(^&ayu)", &name, &size);)
    trace_add_function(t, name, size);
  for (;;) {
    g_autoptr(GVariant) interval = g_variant_iter_next_value(intervals);
    if (!interval) return g_steal_pointer(&t);
    if (!decode_interval(t, interval)) break;
  }
  error_set(error, "%s: interval %u of the trace is corrupt", path, t->intervals->len);
  return NULL;
}

trace *trace_translate(const trace *t, const trace *like) {
  g_autoptr(trace) result = trace_new();
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  for (uint32_t f = 0; f < like->functions->len; f++) {
    trace_add_function(result, trace_function(like, f)->name, trace_function(like, f)->code_bytes);
    g_hash_table_insert(by_name, trace_function(like, f)->name, GUINT_TO_POINTER(f + 1));
  }
  g_autofree uint32_t *matches = g_new0(uint32_t, t->functions->len + 1);
  bool any = false;
  for (uint32_t f = 0; f < t->functions->len; f++) {
    matches[f] = GPOINTER_TO_UINT(g_hash_table_lookup(by_name, trace_function(t, f)->name));
    any |= matches[f] != 0;
  }
  for (unsigned i = 0; i < t->intervals->len; i++) {
    const GArray *from = t->intervals->pdata[i];
    GArray *to = trace_add_interval(result);
    for (unsigned k = 0; k < from->len; k++) {
      activity a = g_array_index(from, activity, k);
      if (!matches[a.function]) continue;
      a.function = matches[a.function] - 1;
      g_array_append_val(to, a);
    }
  }
  return any ? g_steal_pointer(&result) : NULL;
}

double *trace_totals_new(const trace *t) {
  double *totals = g_new0(double, t->functions->len + 1);
  for (unsigned i = 0; i < t->intervals->len; i++) {
    const GArray *interval = t->intervals->pdata[i];
    for (unsigned k = 0; k < interval->len; k++)
      totals[g_array_index(interval, activity, k).function] +=
          g_array_index(interval, activity, k).amount;
  }
  return totals;
}

size_t trace_code_bytes(const trace *t) {
  size_t size = 0;
  for (uint32_t f = 0; f < t->functions->len; f++) size += trace_function(t, f)->code_bytes;
  return size;
}
