/* A validation's scores over all programs, at any point of a chooser's curve. */
#include "train/validate.h"

#include <math.h>

static double blend(double from, double to, double fraction) {
  return from * pow(to / from, fraction);
}

/* `point` may lie between two of the curve's. */
static program_score program_at(const validation *v, unsigned program, unsigned chooser,
                                double point) {
  const program_score *a = &v->scores[program][chooser][(unsigned)floor(point)];
  const program_score *b = &v->scores[program][chooser][(unsigned)ceil(point)];
  double fraction = point - floor(point);
  return (program_score){
      blend(a->speedup, b->speedup, fraction), blend(a->run_time, b->run_time, fraction),
      blend(a->cost, b->cost, fraction), a->measured + (b->measured - a->measured) * fraction};
}

static score score_at(const validation *v, unsigned chooser, double point) {
  unsigned count = v->program_count;
  g_autofree double *speedups = g_new(double, count);
  g_autofree double *run_times = g_new(double, count);
  g_autofree double *costs = g_new(double, count);
  score s = {.balance = validation_balance(v, point)};
  for (unsigned i = 0; i < count; i++) {
    program_score p = program_at(v, i, chooser, point);
    speedups[i] = p.speedup;
    run_times[i] = p.run_time;
    costs[i] = p.cost;
    s.measured += p.measured / count;
    if (p.run_time <= s.worst_run_time) continue;
    s.worst_run_time = p.run_time;
    s.worst_program = i;
  }
  s.speedup = estimate_of(speedups, count);
  s.run_time = estimate_of(run_times, count);
  s.cost = estimate_of(costs, count);
  return s;
}

score validation_score(const validation *v, unsigned chooser, unsigned point) {
  return score_at(v, chooser, point);
}

/* NaN where the whole curve is too slow. */
static double best_point_within(const validation *v, unsigned chooser, double run_time) {
  double best = NAN, most = 0, previous = 0;
  for (unsigned i = 0; i < CURVE_POINTS; i++) {
    double here = score_at(v, chooser, i).run_time.mean;
    double points[] = {here <= run_time ? (double)i : NAN, NAN};
    if (i && (previous <= run_time) != (here <= run_time))
      points[1] = i - 1 + log(run_time / previous) / log(here / previous);
    previous = here;
    for (size_t k = 0; k < G_N_ELEMENTS(points); k++) {
      double speedup = isnan(points[k]) ? 0 : score_at(v, chooser, points[k]).speedup.mean;
      if (speedup <= most) continue;
      most = speedup;
      best = points[k];
    }
  }
  return best;
}

bool validation_score_within(const validation *v, unsigned chooser, double run_time, score *result,
                             estimate *lead) {
  double point = best_point_within(v, chooser, run_time);
  if (isnan(point)) return false;
  *result = score_at(v, chooser, point);
  double rival = best_point_within(v, CONTROL_HOTNESS, run_time);
  unsigned count = isnan(rival) ? 0 : v->program_count;
  g_autofree double *ratios = g_new(double, v->program_count);
  for (unsigned i = 0; i < count; i++)
    ratios[i] =
        program_at(v, i, chooser, point).speedup / program_at(v, i, CONTROL_HOTNESS, rival).speedup;
  *lead = estimate_of(ratios, count);
  return true;
}
