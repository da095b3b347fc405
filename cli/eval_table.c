#include "cli/eval_table.h"

#include <math.h>
#include <stdio.h>

enum { CELL_WIDTH = 27, LONGEST_NAME = 32 };

typedef struct {
  const evaluation *e;
  metric first, last;
  int name_width;
} table;

static int width_of(const char *text) { return (int)g_utf8_strlen(text, -1); }

/* A name that is too long for its column, as a pipeline is, gets a line of its own. */
static void print_name(const table *t, int indent, const char *name) {
  int room = t->name_width - indent - width_of(name);
  printf("%*s%s%s%*s", indent, "", name, room < 0 ? "\n" : "", room < 0 ? t->name_width : room, "");
}

static void print_cell(const table *t, unsigned index, unsigned who, metric m) {
  estimate measure = evaluation_measure(t->e, index, who, m);
  estimate ratio = evaluation_ratio(t->e, index, who, 0, m);
  bool compared = who > 0 && !isnan(ratio.mean);
  estimate shown = compared ? ratio : measure;
  g_autofree char *times = compared ? g_strdup_printf("%.2fx", ratio.mean) : g_strdup("");
  g_autofree char *margin = shown.high > 0
                                ? g_strdup_printf("±%.0f%%", (shown.high / shown.mean - 1) * 100)
                                : g_strdup("");
  const char *mark = compared && estimate_is_within_noise(ratio) ? " ~" : "";
  int padding = m == t->last ? 0 : 8 - width_of(margin) - width_of(mark);
  printf("%11.1f %6s %s%s%*s", measure.mean, times, margin, mark, MAX(padding, 0), "");
}

static void print_case(const table *t, unsigned index) {
  print_name(t, 0, suite_case_at(t->e->suite, index)->label);
  for (metric m = t->first; m <= t->last; m++) {
    g_autofree char *heading = g_strdup_printf("%s, %s", metric_name(m), metric_unit(m));
    printf("    %-*s", m == t->last ? 0 : CELL_WIDTH - 4, heading);
  }
  putchar('\n');
  for (unsigned who = 0; who < t->e->contenders->len; who++) {
    const standing *s = evaluation_standing(t->e, index, who);
    if (s->verdict == VERDICT_UNSUITED) continue;
    print_name(t, 2, evaluation_contender(t->e, who)->name);
    if (s->verdict != VERDICT_RIGHT) printf("    %s: %s", verdict_name(s->verdict), s->reason);
    for (metric m = t->first; s->verdict == VERDICT_RIGHT && m <= t->last; m++)
      print_cell(t, index, who, m);
    putchar('\n');
  }
  putchar('\n');
}

static void print_overall(const table *t, unsigned who, GString *noisy) {
  const char *name = evaluation_contender(t->e, who)->name;
  bool named = false;
  for (metric m = t->first; m <= t->last; m++) {
    overall_ratio overall = evaluation_overall(t->e, who, 0, m);
    if (!overall.cases) continue;
    estimate ratio = overall.ratio;
    print_name(t, 2, named ? "" : name);
    named = true;
    printf("    %-13s%7.3fx", metric_name(m), ratio.mean);
    if (ratio.high > 0) printf(" (%.3f to %.3f)", ratio.low, ratio.high);
    if (estimate_is_within_noise(ratio)) {
      fputs(" ~", stdout);
      g_string_append_printf(noisy, "%s%s of %s", noisy->len ? ", " : "", metric_name(m), name);
    }
    if (overall.cases > 1) printf(", worst %.2fx on %s", overall.worst, overall.worst_label);
    if (overall.cases < suite_count(t->e->suite))
      printf(", on %u of %u programs", overall.cases, suite_count(t->e->suite));
    putchar('\n');
  }
}

void eval_table_print(const evaluation *e, metric first, metric last) {
  table t = {e, first, last, 0};
  for (unsigned who = 0; who < e->contenders->len; who++) {
    int width = 2 + width_of(evaluation_contender(e, who)->name);
    if (width <= LONGEST_NAME) t.name_width = MAX(t.name_width, width);
  }
  for (unsigned index = 0; index < suite_count(e->suite); index++)
    t.name_width =
        MAX(t.name_width, MIN(width_of(suite_case_at(e->suite, index)->label), LONGEST_NAME));
  for (unsigned index = 0; index < suite_count(e->suite); index++) print_case(&t, index);

  printf(
      "Against %s, lower is better (geometric means of %u run%s, 95%% intervals, ~ within noise)\n",
      evaluation_contender(e, 0)->name, e->rounds, e->rounds == 1 ? "" : "s");
  g_autoptr(GString) noisy = g_string_new(NULL);
  for (unsigned who = 1; who < e->contenders->len; who++) print_overall(&t, who, noisy);
  fflush(stdout);
  if (e->rounds == 1)
    fputs("warning: after one run any difference may be within noise; raise --runs\n", stderr);
  else if (noisy->len)
    fprintf(stderr, "warning: the difference is within noise for %s; raise --runs\n", noisy->str);
}
