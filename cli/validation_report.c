#include "cli/validation_report.h"

#include "cli/json_output.h"

static const double PERCENT = 100;

/* A step that saves or costs nothing overall has no share to speak of. */
static double share_of(double part, double whole) { return whole > 0 ? part / whole : NAN; }

static estimate regret_of(const score *s) {
  return (estimate){s->cost.mean - 1, s->cost.low - 1, s->cost.high - 1};
}

static void print_estimate(estimate e, int decimals) {
  g_autofree char *text = isnan(e.mean) ? g_strdup("-")
                                        : g_strdup_printf("%.*f (%.*f-%.*f)", decimals, e.mean,
                                                          decimals, e.low, decimals, e.high);
  printf(" %-21s", text);
}

static void print_heading(const char *third) {
  printf("%-8s %-21s %-21s %-21s %8s %8s  %s\n", "", "compiles faster by", "run time", third,
         "balance", "measured", "worst run time");
}

static void print_row(const validation *v, unsigned chooser, const score *s, estimate third) {
  printf("%-8s", chooser_name(chooser));
  print_estimate(s->speedup, 2);
  print_estimate(s->run_time, 3);
  print_estimate(third, 3);
  printf(" %8.3g %7.0f%%  %.3f %s\n", s->balance, s->measured * PERCENT, s->worst_run_time,
         v->programs[s->worst_program]);
}

static void print_percentage(double share) {
  if (isnan(share))
    printf(" %13s", "-");
  else
    printf(" %12.0f%%", share * PERCENT);
}

static void print_studies(const validation *v) {
  printf("\nRules against always keeping the step:\n%-25s %5s %13s %13s  %s\n", "", "level",
         "benefit kept", "cost paid", "kept for");
  for (step s = 0; s < STEP_COUNT; s++)
    for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++) {
      const step_study *study = &v->studies[s][level];
      if (!study->functions) continue;
      printf("%-25s %5u", step_name(s), level);
      print_percentage(share_of(study->benefit_kept, study->benefit));
      print_percentage(share_of(study->cost_paid, study->cost));
      printf("  %u of %u functions\n", study->functions_kept, study->functions);
    }
}

static bool has_details(const validation *v, unsigned chooser) {
  return v->has_chooser[chooser] && chooser != CONTROL_O2 && chooser != CONTROL_RANDOM;
}

static void print_details_heading(const validation *v, const char *last) {
  printf("\nCompiles faster by, and run time, for each %s:\n", last);
  for (unsigned chooser = 0; chooser < CHOOSER_COUNT; chooser++)
    if (has_details(v, chooser)) printf("%13s  ", chooser_name(chooser));
  puts(last);
}

static void print_pair(double speedup, double run_time) {
  printf("%7.2f %5.3f  ", speedup, run_time);
}

static void print_details(const validation *v) {
  print_details_heading(v, "program");
  for (unsigned i = 0; i < v->program_count; i++) {
    for (unsigned chooser = 0; chooser < CHOOSER_COUNT; chooser++) {
      const program_score *p = &v->scores[i][chooser][CURVE_MIDDLE];
      if (has_details(v, chooser)) print_pair(p->speedup, p->run_time);
    }
    puts(v->programs[i]);
  }
  print_details_heading(v, "balance");
  for (unsigned point = 0; point < CURVE_POINTS; point += 2) {
    for (unsigned chooser = 0; chooser < CHOOSER_COUNT; chooser++) {
      if (!has_details(v, chooser)) continue;
      score s = validation_score(v, chooser, point);
      print_pair(s.speedup.mean, s.run_time.mean);
    }
    printf("%.3g\n", validation_balance(v, point));
  }
}

void validation_print_table(const validation *v, double run_time, bool details) {
  printf(
      "Against -O2 on %u programs, each left out of training; geometric means (95%% intervals):\n",
      v->program_count);
  print_heading("regret");
  for (unsigned chooser = 0; chooser < CHOOSER_COUNT; chooser++) {
    if (!v->has_chooser[chooser]) continue;
    score s = validation_score(v, chooser, CURVE_MIDDLE);
    print_row(v, chooser, &s, regret_of(&s));
  }
  printf("\nWith each balance moved to a run time of at most %g:\n", run_time);
  print_heading("speed-up over hotness");
  for (unsigned chooser = 0; chooser < CHOOSER_COUNT; chooser++) {
    score s;
    estimate lead;
    if (!has_details(v, chooser)) continue;
    if (validation_score_within(v, chooser, run_time, &s, &lead))
      print_row(v, chooser, &s, lead);
    else
      printf("%-8s slower at every balance\n", chooser_name(chooser));
  }
  if (v->has_chooser[CONTROL_COUNT + LEARNER_RULES]) print_studies(v);
  if (details) print_details(v);
}

static json_t *estimate_json(estimate e) {
  return json_pack("{so so so}", "mean", json_from_number(e.mean), "low", json_from_number(e.low),
                   "high", json_from_number(e.high));
}

static json_t *score_json(const validation *v, score s) {
  return json_pack("{sf so so so sf sf so}", "balance", s.balance, "speedup",
                   estimate_json(s.speedup), "run_time", estimate_json(s.run_time), "regret",
                   estimate_json(regret_of(&s)), "measured", s.measured, "worst_run_time",
                   s.worst_run_time, "worst_program", json_from_text(v->programs[s.worst_program]));
}

static json_t *within_json(const validation *v, unsigned chooser, double run_time) {
  score s;
  estimate lead;
  if (!validation_score_within(v, chooser, run_time, &s, &lead)) return json_null();
  json_t *object = score_json(v, s);
  json_object_set_new(object, "speedup_over_hotness", estimate_json(lead));
  return object;
}

static json_t *chooser_json(const validation *v, unsigned chooser, double run_time) {
  json_t *programs = json_array(), *curve = json_array();
  for (unsigned i = 0; i < v->program_count; i++) {
    const program_score *p = &v->scores[i][chooser][CURVE_MIDDLE];
    json_array_append_new(programs,
                          json_pack("{so sf sf sf sf}", "name", json_from_text(v->programs[i]),
                                    "speedup", p->speedup, "run_time", p->run_time, "regret",
                                    p->cost - 1, "measured", p->measured));
  }
  for (unsigned point = 0; point < CURVE_POINTS; point++)
    json_array_append_new(curve, score_json(v, validation_score(v, chooser, point)));
  return json_pack("{so so so so}", "score",
                   score_json(v, validation_score(v, chooser, CURVE_MIDDLE)), "within_run_time",
                   within_json(v, chooser, run_time), "programs", programs, "curve", curve);
}

static json_t *studies_json(const validation *v) {
  json_t *studies = json_array();
  for (step s = 0; s < STEP_COUNT; s++)
    for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++) {
      const step_study *study = &v->studies[s][level];
      if (!study->functions) continue;
      json_array_append_new(
          studies,
          json_pack("{ss si so so si si}", "step", step_name(s), "level", level, "benefit_kept",
                    json_from_number(share_of(study->benefit_kept, study->benefit)), "cost_paid",
                    json_from_number(share_of(study->cost_paid, study->cost)), "functions",
                    study->functions, "functions_kept", study->functions_kept));
    }
  return studies;
}

void validation_print_json(const validation *v, double run_time) {
  json_t *choosers = json_object();
  for (unsigned chooser = 0; chooser < CHOOSER_COUNT; chooser++)
    if (v->has_chooser[chooser])
      json_object_set_new(choosers, chooser_name(chooser), chooser_json(v, chooser, run_time));
  json_print_take(json_pack("{ss si sf so so}", "format", "jitune-cross-validation", "version", 1,
                            "run_time", run_time, "choosers", choosers, "rules", studies_json(v)));
  putchar('\n');
}
