#include "tune/shell.h"

#include "bench/child.h"
#include "core/file.h"

#include <math.h>
#include <string.h>

enum { SCORE_TAIL = 4096 };

static char **argv_new(const plan *p, const char *command, const char *output) {
  g_autofree char *passes = plan_passes_new(p);
  g_autofree char *backend = plan_backend_options_new(p);
  g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
  const char *variables[][2] = {{"JITUNE_PASSES", passes},
                                {"JITUNE_OPT_OPTIONS", p->pass_options},
                                {"JITUNE_LLC_OPTIONS", backend}};
  g_strv_builder_add(argv, "env");
  for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
    g_autofree char *setting = g_strconcat(variables[i][0], "=", variables[i][1], NULL);
    g_strv_builder_add(argv, setting);
  }
  if (output)
    g_strv_builder_add_many(argv, "sh", "-c", "exec sh -c \"$0\" >\"$1\"", command, output, NULL);
  else
    g_strv_builder_add_many(argv, "sh", "-c", command, NULL);
  return g_strv_builder_end(argv);
}

/* Standard output goes to `output` unless that is NULL. */
static bool run_one(const tuning *t, const plan *p, const char *command, const char *output,
                    child_result *ran, shell_result *result, GError **error) {
  g_auto(GStrv) argv = argv_new(p, command, output);
  GError *cause = NULL;
  if (!child_run(&(child_command){.argv = argv, .limit_seconds = t->timeout_ms / 1000}, ran,
                 &cause))
    return stopped_by(cause, error);
  result->wall_ms += ran->wall_ms;
  const char *newline = strrchr(ran->complaint, '\n'),
             *said = newline ? newline + 1 : ran->complaint;
  if (ran->timed_out)
    g_snprintf(result->failure, sizeof result->failure, "it was stopped after %.1f s",
               ran->wall_ms / 1000);
  else if (ran->status)
    g_snprintf(result->failure, sizeof result->failure, "it ended with status %d%s%s", ran->status,
               *said ? ": " : "", said);
  return true;
}

/* Digits within a word, as in "p99", are no number. NaN if there is none. */
static double last_number(const char *path) {
  g_autoptr(GBytes) bytes = file_read(path, NULL);
  size_t size = 0;
  const char *text = bytes ? g_bytes_get_data(bytes, &size) : "";
  double last = NAN;
  for (size_t at = size - MIN(size, SCORE_TAIL); at < size; at++) {
    bool in_word = at > 0 && (g_ascii_isalnum(text[at - 1]) || text[at - 1] == '_');
    if (in_word || !g_ascii_isdigit(text[at + (text[at] == '-' || text[at] == '.')])) continue;
    char *end = NULL;
    last = g_ascii_strtod(text + at, &end);
    at = (size_t)(end - text);
  }
  return last;
}

bool shell_run(const tuning *t, const plan *p, const shell_result *expected, shell_result *result,
               GError **error) {
  const command_options *c = &t->options->command;
  g_autofree char *output =
      c->score == SCORE_TIME ? NULL : g_build_filename(t->folder, "output", NULL);
  *result = (shell_result){.cost = NAN};
  child_result ran;
  if (c->build && !run_one(t, p, c->build, NULL, &ran, result, error)) return false;
  if (*result->failure) return true;
  if (!run_one(t, p, c->run, output, &ran, result, error)) return false;
  if (*result->failure) return true;
  if (!output && !t->options->ignore_output)
    g_strlcpy(result->sha256, ran.sha256, sizeof result->sha256);
  double score = output ? last_number(output) : ran.wall_ms;
  if (expected && strcmp(expected->sha256, result->sha256) != 0)
    g_strlcpy(result->failure, "its output changed (if it may, use --ignore-output)",
              sizeof result->failure);
  else if (!isfinite(score) || score <= 0)
    g_strlcpy(result->failure, "the last number that it prints must be above 0",
              sizeof result->failure);
  else
    result->cost = c->score == SCORE_HIGHER ? 1 / score : score;
  return true;
}
