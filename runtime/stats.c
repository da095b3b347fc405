#include "runtime/stats.h"

#include "core/file.h"
#include "runtime/clock.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static json_t *text_new(const char *bytes) {
  g_autofree char *valid = g_utf8_make_valid(bytes, -1);
  return json_string(valid);
}

static json_t *compilation_new(const engine *e, const compilation *made) {
  json_t *entry =
      json_pack("{s:o, s:i, s:o, s:f, s:f, s:b, s:b, s:b, s:b}", "function",
                text_new(engine_function_name(e, made->function)), "level", made->level, "modifier",
                made->has_modifier ? json_sprintf(MODIFIER_FORMAT, made->modifier) : json_null(),
                "ms", made->ms, "at_ms", made->at_ms, "loop", made->loop, "cached", made->cached,
                "direct", made->direct, "new_phase", made->new_phase);
  if (made->failure) json_object_set_new(entry, "cause", text_new(made->failure));
  return entry;
}

static json_int_t final_code_bytes(const engine *e) {
  size_t size = 0;
  for (const function_state *f = e->functions; f < e->functions + e->program->function_count; f++) {
    if (f->whole.code) size += artifact_size(f->whole.code);
    for (unsigned l = 0; l < f->loop_count; l++)
      if (f->loops[l].code) size += artifact_size(f->loops[l].code);
  }
  return (json_int_t)size;
}

bool stats_write(const engine *e, double load_ms, double guest_ms, const char *path,
                 GError **error) {
  json_t *compilations = json_array(), *failures = json_array();
  for (unsigned i = 0; i < e->log->len; i++) {
    const compilation *made = &g_array_index(e->log, compilation, i);
    json_array_append_new(made->failure ? failures : compilations, compilation_new(e, made));
  }
  json_t *stats =
      json_pack("{s:i, s:f, s:f, s:f, s:f, s:I, s:I, s:i, s:o, s:o}", "version", 1, "load_ms",
                load_ms, "baseline_ms", cpu_ms() - e->optimise_ms, "optimize_ms",
                children_cpu_ms() + e->optimise_ms, "guest_ms", guest_ms, "final_code_bytes",
                final_code_bytes(e), "most_code_bytes", (json_int_t)e->most_code_bytes, "evictions",
                e->evictions, "compilations", compilations, "failures", failures);
  char *text = json_dumps(stats, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
  g_autofree char *line = g_strconcat(text, "\n", NULL);
  free(text);
  json_decref(stats);
  return file_write(path, line, strlen(line), error);
}
