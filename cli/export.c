#include "train/export.h"
#include "cli/job_options.h"
#include "cli/json_output.h"
#include "runtime/load/outline.h"
#include "train/describe.h"
#include "train/predict.h"

#include <string.h>

static json_t *plan_json_new(const plan *p, double compile_ratio, double slowdown) {
  g_autofree char *passes = plan_passes_new(p);
  g_autofree char *backend = plan_backend_options_new(p);
  return json_pack("{so ss ss ss sf sf}", "modifier",
                   p->passes ? json_null() : json_sprintf(MODIFIER_FORMAT, p->modifier), "passes",
                   passes, "options", p->pass_options ? p->pass_options : "", "backend", backend,
                   "compile_time", compile_ratio, "run_time", slowdown);
}

/* Consumes both objects. */
static json_t *joined(json_t *first, json_t *second) {
  json_object_update_new(first, second);
  return first;
}

static void print_commands(const pin *best, const char *passes, const char *backend) {
  const char *options = best->plan.pass_options;
  if (!best->plan.passes)
    printf("# " MODIFIER_FORMAT
           ": in training, %.2f of -O2's compile time and %.3f of its run time\n",
           best->plan.modifier, best->compile_ratio, best->slowdown);
  else if (best->slowdown != 1)
    printf("# in the search, %.3f of -O3's cost\n", best->slowdown);
  printf("opt -passes='%s'%s%s\nllc %s\n", passes, options ? " " : "", options ? options : "",
         backend);
}

static bool print_pipeline(const pin *best, const char *format, GError **error) {
  g_autofree char *passes = plan_passes_new(&best->plan);
  g_autofree char *backend = plan_backend_options_new(&best->plan);
  if (strcmp(format, "pipeline") == 0) {
    print_commands(best, passes, backend);
  } else if (strcmp(format, "passes") == 0) {
    puts(passes);
  } else if (strcmp(format, "options") == 0) {
    puts(best->plan.pass_options ? best->plan.pass_options : "");
  } else if (strcmp(format, "backend") == 0) {
    puts(backend);
  } else if (strcmp(format, "json") == 0) {
    json_print_take(joined(json_pack("{si}", "version", 1),
                           plan_json_new(&best->plan, best->compile_ratio, best->slowdown)));
    putchar('\n');
  } else {
    return fail(
        error,
        "unknown format '%s': use pipeline, passes, options, backend, json, plans, c or summary",
        format);
  }
  return true;
}

static json_t *pinned_json_new(const model *m, const char *only) {
  json_t *list = json_array();
  for (unsigned i = 0; i < m->pins.all->len; i++) {
    const pin *p = pins_at(&m->pins, i);
    if (only && strcmp(p->function, only) != 0) continue;
    json_t *name = *p->function ? json_from_text(p->function) : json_null();
    json_array_append_new(list, joined(json_pack("{so}", "function", name),
                                       plan_json_new(&p->plan, p->compile_ratio, p->slowdown)));
  }
  return list;
}

static json_t *choice_json_new(const model *m, const outlined_function *f, unsigned level) {
  policy_query query = {&f->features, level, level_typical_hotness_ms(level), f->name};
  situation s = situation_of(m, &query, 0);
  policy_choice choice = model_choose(m, &query, 0);
  return joined(json_pack("{so si sb}", "function", json_from_text(f->name), "level", (int)level,
                          "pinned", situation_pin(&s, f->name) != NULL),
                plan_json_new(&choice.plan, choice.compile_ms / s.o2_compile_ms, choice.slowdown));
}

/* One at a time, since each holds a whole pipeline. */
static void print_choices(const model *m, const GArray *functions, const char *only,
                          unsigned level) {
  const char *separator = "\n";
  for (unsigned i = 0; functions && i < functions->len; i++) {
    const outlined_function *f = &g_array_index(functions, outlined_function, i);
    for (unsigned each = LEVEL_WARM; each < LEVEL_COUNT; each++) {
      if ((level && each != level) || (only && strcmp(f->name, only) != 0)) continue;
      fputs(separator, stdout);
      json_print_take(choice_json_new(m, f, each));
      separator = ",\n";
    }
  }
}

static bool print_plans(const model *m, job *j, command_line *line, const char *only,
                        unsigned level, GError **error) {
  g_autoptr(GArray) functions = NULL;
  if (line->operands[0] &&
      !(job_take_command_line(j, line, error) && (functions = outline_new(j, error))))
    return false;
  fputs("{\"version\": 1, \"pinned\": ", stdout);
  json_print_take(pinned_json_new(m, only));
  fputs(", \"chosen\": [", stdout);
  print_choices(m, functions, only, level);
  puts("]}");
  return true;
}

static bool print_take(char *text) {
  bool printed = text != NULL;
  if (text) fputs(text, stdout);
  g_free(text);
  return printed;
}

bool command_export(char **argv, GError **error) {
  g_auto(job) j = {0};
  g_autofree char *path = NULL;
  g_autofree char *given_format = NULL;
  g_autofree char *function = NULL;
  int level = LEVEL_BASELINE;
  const GOptionEntry options[] = {
      {"model", 0, 0, G_OPTION_ARG_FILENAME, (void *)&path, "Instead of the embedded model",
       "FILE"},
      {"format", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given_format,
       "pipeline (default), passes, options, backend, json, plans, c or summary", "NAME"},
      {"level", 0, 0, G_OPTION_ARG_INT, &level,
       "The best pipeline for this level, not for all at once", "1-3"},
      {"function", 0, 0, G_OPTION_ARG_FILENAME, (void *)&function,
       "The plan pinned to this function", "NAME"},
      JOB_OPTIONS(j),
      {0}};
  const command_syntax syntax = {
      .operands = "[FILE...]",
      .summary =
          "Prints a model's best fixed pipeline for stock LLVM, its rules as C, or its summary.\n"
          "`--format plans` gives its pinned plans, and its choices for the functions of FILE...",
      .example =
          "opt -passes=\"$(jitune export --model my.model --format passes)\" in.bc -o out.bc",
      .options = options};
  g_auto(command_line) line = {0};
  if (!command_parse(&syntax, argv, &line, error)) return false;
  const char *format = given_format ? given_format : "pipeline",
             *name = path ? path : "the embedded model";
  bool plans = strcmp(format, "plans") == 0;
  if (line.operands[0] && !plans)
    return fail(error, "export takes files only with --format plans; did you mean --model %s?",
                line.operands[0]);
  if (level < LEVEL_BASELINE || level > LEVEL_TOP)
    return fail(error, "--level must be 1, 2 or 3, not %d", level);
  g_autoptr(model) m = model_load(path, error);
  if (!m) return false;
  if (plans) return print_plans(m, &j, &line, function, (unsigned)level, error);
  if (strcmp(format, "c") == 0) return print_take(export_rules_new(m, name, error));
  if (strcmp(format, "summary") == 0) return print_take(model_summary_new(m));
  pin best = export_best(m, (unsigned)level);
  if (function && !export_pinned(m, function, (unsigned)level, &best))
    return fail(error, "%s pins no plan to '%s'; --format summary lists those that it does", name,
                function);
  return print_pipeline(&best, format, error);
}
