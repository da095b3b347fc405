/* The search and the confirmation, on made-up programs whose truth is known. */
#include "bench/scratch.h"
#include "tune/climb.h"
#include "tune/confirm.h"

#include <setjmp.h>
#include <stdarg.h>

#undef fail
#include <cmocka.h>
#include <math.h>
#include <string.h>

static const double NEVER_MS = 1e15;

static const struct {
  const char *edit;
  double factor; /* 0 for one that crashes */
} effects[] = {{"drop lsr", 0.9},
               {"-x86-cmov-converter=false", 0.93},
               {"drop gvn", 1.5},
               {"drop loop-vectorize", 2},
               {"drop slp-vectorizer", 0}};

typedef struct {
  rig base;
  rig_target target;
  GRand *dice;
  bool flat; /* every recipe gives other code, and all run equally fast */
} fake_rig;

static bool compile(rig *self, const budget *b, GError **error) {
  (void)b, (void)error;
  for (attempt *a = self->targets->attempts; a < self->targets->attempts + self->targets->count;
       a++) {
    *a = (attempt){.recipe = a->recipe, .code = 1, .compile_ratio = 1, .ratio = 1};
    if (((fake_rig *)self)->flat) {
      FOR_EACH_EDIT (e, &a->recipe) a->code = a->code * 1021 + e;
      continue;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(effects); i++) {
      if (!recipe_has(&a->recipe, (unsigned)edit_named(effects[i].edit))) continue;
      a->code |= UINT64_C(2) << i;
      a->ratio *= effects[i].factor;
    }
  }
  return true;
}

static bool measure(rig *self, const budget *b, GError **error) {
  compile(self, b, error);
  for (attempt *a = self->targets->attempts; a < self->targets->attempts + self->targets->count;
       a++) {
    a->failed = a->ratio == 0;
    a->ratio *= g_rand_double_range(((fake_rig *)self)->dice, 0.97, 1.03);
  }
  return true;
}

static ledger *searched_new(const char *path, bool flat, uint32_t seed, unsigned rounds) {
  g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
  fake_rig r = {{compile, measure, NULL, &r.target, 1, .compilers = 2},
                {.name = "f", .share = 1, .reference_code = 1},
                dice,
                flat};
  ledger *l = ledger_open(path, "fake", NULL);
  assert_true(climb(l, &r.base, &(climb_options){seed, .most_rounds = rounds, .last = true},
                    &(budget){.end_ms = NEVER_MS}, NULL));
  return l;
}

static void finds_planted_edits_and_shrinks_to_them(void **state) {
  g_autofree char *path = g_build_filename(*state, "planted", NULL);
  ledger_free(searched_new(path, false, 1, 30));
  g_autoptr(ledger) l = searched_new(path, false, 1, 10);
  assert_int_equal(l->rounds, 46); /* with two finals */
  const entrant *champion = contest_champion(ledger_contest(l, "f"));
  g_autofree char *text = recipe_text_new(&champion->recipe);
  assert_string_equal(text, "-x86-cmov-converter=false, drop lsr");
  assert_true(fabs(ledger_best_ratio(l) - 0.9 * 0.93) < 0.02);
  g_auto(owned_plan) p = recipe_plan_new(&champion->shrunk);
  assert_true(strstr(p.passes, "gvn") && strstr(p.passes, "loop-vectorize"));
  assert_null(strstr(p.passes, "instcombine"));

  g_autoptr(GError) error = NULL;
  assert_null(ledger_open(path, "another program", &error));
  assert_non_null(strstr(error->message, "holds the search for fake"));
}

/* The best single timing of so many is 3% too good. */
static void luck_is_mostly_seen_through(void **state) {
  enum { SEARCHES = 8 };
  double claimed = 0;
  for (uint32_t seed = 0; seed < SEARCHES; seed++) {
    g_autofree char *path = g_strdup_printf("%s/flat-%u", (char *)*state, seed);
    g_autoptr(ledger) l = searched_new(path, true, seed, 25);
    claimed += (1 - ledger_best_ratio(l)) / (double)SEARCHES;
  }
  assert_true(claimed < 0.005);
}

static double costs_now[3];

static bool fake_round(tuning *t, const rival *rivals, unsigned count, unsigned round,
                       round_result *result, GError **error) {
  (void)t, (void)rivals, (void)error;
  assert_int_equal(count, G_N_ELEMENTS(costs_now));
  for (unsigned who = 0; who < G_N_ELEMENTS(costs_now); who++)
    result->costs[who] = costs_now[who] * (1 + 0.01 * ((round + who) % 3));
  if (isnan(costs_now[2])) result->failure = g_strdup("crashed");
  return true;
}

static const char *verdict(double first, double second, double tuned) {
  static const rival all[] = {
      {"first", .is_start = true}, {"second", .is_start = true}, {.name = "tuned"}};
  memcpy(costs_now, (double[]){first, second, tuned}, sizeof costs_now);
  g_autoptr(GArray) rivals = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(rival)), all, 3);
  g_auto(tune_report) report = tune_report_new();
  tuning t = {.options = &(tune_options){.most_runs = 6}, .report = &report};
  const rival *better = NULL;
  assert_true(confirm(&t, fake_round, rivals, &(budget){.end_ms = NEVER_MS}, &better, NULL));
  assert_int_equal(better != NULL, report.rejection != NULL);
  return better ? better->name : "tuned";
}

static void the_tuned_model_must_beat_every_start(void **state) {
  (void)state;
  assert_string_equal(verdict(10, 9, 8), "tuned");
  assert_string_equal(verdict(10, 7, 8), "second");
  assert_string_equal(verdict(7, 10, 8), "first");
  assert_string_equal(verdict(10, 9, NAN), "second");
  assert_string_equal(verdict(10, NAN, 8), "tuned");
  budget_interrupt();
  assert_string_not_equal(verdict(10, 9, 8), "tuned");
  budget_take_interruption();
}

static int set_up(void **state) {
  *state = scratch_new(NULL);
  return 0;
}

static int tear_down(void **state) {
  scratch_free(*state);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(finds_planted_edits_and_shrinks_to_them),
                                     cmocka_unit_test(luck_is_mostly_seen_through),
                                     cmocka_unit_test(the_tuned_model_must_beat_every_start)};
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
