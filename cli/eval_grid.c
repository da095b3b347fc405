#include "cli/eval_grid.h"

#include "bench/studies.h"

#include <stdio.h>
#include <string.h>

enum { NAME_WIDTH = 14, CELL_WIDTH = 14 };

/* The first policy is the yardstick, at the same size. */
static void print_grid(const evaluation *e, metric m, bool against_yardstick) {
  const char *reference = evaluation_contender(e, against_yardstick)->name;
  printf("%s over that of %.*s: the geometric mean, and the worst program's\n%*s", metric_name(m),
         (int)strcspn(reference, " "), reference, NAME_WIDTH, "");
  for (unsigned column = 0; column < STUDY_SHARE_COUNT; column++)
    printf("%*.0f%%", CELL_WIDTH - 1, 100 * evaluation_contender(e, 1 + column)->code_share);
  for (unsigned who = against_yardstick ? 1 + STUDY_SHARE_COUNT : 1; who < e->contenders->len;
       who++) {
    unsigned column = (who - 1) % STUDY_SHARE_COUNT;
    const char *name = evaluation_contender(e, who)->name;
    if (!column) printf("\n%-*.*s", NAME_WIDTH, (int)strcspn(name, " "), name);
    overall_ratio overall = evaluation_overall(e, who, against_yardstick ? 1 + column : 0, m);
    g_autofree char *cell = overall.cases
                                ? g_strdup_printf("%.3f (%.1f)", overall.ratio.mean, overall.worst)
                                : g_strdup("none");
    printf(" %*s", CELL_WIDTH - 1, cell);
  }
  puts("\n");
}

void eval_grid_print(const evaluation *e, metric m) {
  print_grid(e, m, false);
  print_grid(e, m, true);
}
