#include "train/regression.h"

#include <linear.h>
#include <math.h>

enum { MOST_ROWS = 8000 };

/* Without a floor, a flag that is rarely set would be scaled up into a large input. */
static const double LEAST_SPREAD = 0.25;
static const double TOLERANCE = 0.01;

static void print_nothing(const char *text) { (void)text; }
void liblinear_silence(void) { set_print_string_function(print_nothing); }

static double row_weight(const design *d, unsigned row) {
  return ((const subject *)d->subjects->pdata[row])->weight;
}

design *design_new(const corpus *c) {
  design *d = g_new0(design, 1);
  d->subjects = corpus_heaviest_new(c, MOST_ROWS);
  unsigned count = d->subjects->len;
  d->rows = g_new(inputs, count);
  double total = 0, squares[INPUT_COUNT] = {0};
  for (unsigned row = 0; row < count; row++) {
    d->rows[row] = inputs_derive(&((const subject *)d->subjects->pdata[row])->features);
    total += row_weight(d, row);
    for (unsigned i = 0; i < INPUT_COUNT; i++) {
      double x = d->rows[row].value[i];
      d->scaling.shift[i] += row_weight(d, row) * x;
      squares[i] += row_weight(d, row) * x * x;
    }
  }
  for (unsigned i = 0; i < INPUT_COUNT; i++) {
    double mean = d->scaling.shift[i] /= total;
    d->scaling.scale[i] = 1 / fmax(sqrt(fmax(0, squares[i] / total - mean * mean)), LEAST_SPREAD);
  }
  for (unsigned row = 0; row < count; row++) d->rows[row] = inputs_scale(d->rows[row], &d->scaling);
  return d;
}

void design_free(design *d) {
  if (!d) return;
  g_ptr_array_unref(d->subjects);
  g_free(d->rows);
  g_free(d);
}

/* Of the rows that have a target. */
typedef struct {
  unsigned count;
  double weight, squared_weight, target, low, high;
  inputs centre;
} moments;

static moments moments_of(const design *d, const double *targets) {
  moments m = {.low = INFINITY, .high = -INFINITY};
  for (unsigned row = 0; row < d->subjects->len; row++) {
    if (isnan(targets[row])) continue;
    double weight = row_weight(d, row);
    m.count++;
    m.weight += weight;
    m.squared_weight += weight * weight;
    m.target += weight * targets[row];
    m.low = fmin(m.low, targets[row]);
    m.high = fmax(m.high, targets[row]);
    for (unsigned i = 0; i < INPUT_COUNT; i++) m.centre.value[i] += weight * d->rows[row].value[i];
  }
  if (!m.count) return m;
  m.target /= m.weight;
  for (unsigned i = 0; i < INPUT_COUNT; i++) m.centre.value[i] /= m.weight;
  return m;
}

linear regression_fit(const design *d, const double *targets, double shrinkage, double otherwise) {
  moments m = moments_of(d, targets);
  if (!m.count) return (linear){.intercept = otherwise, .low = otherwise, .high = otherwise};
  linear fit = {.intercept = m.target, .low = m.low, .high = m.high};
  if (m.low == m.high) return fit;

  g_autofree struct feature_node *nodes =
      g_new(struct feature_node, (size_t)m.count * (INPUT_COUNT + 1));
  g_autofree struct feature_node **x = g_new(struct feature_node *, m.count);
  g_autofree double *y = g_new(double, m.count);
  struct problem problem = {.n = INPUT_COUNT, .y = y, .x = x, .bias = -1};
  struct feature_node *node = nodes;
  for (unsigned row = 0; row < d->subjects->len; row++) {
    if (isnan(targets[row])) continue;
    /* liblinear has no weights for rows, but under squared loss scaling a row does the same. These
     * add up to the effective number of rows. */
    double root = sqrt(row_weight(d, row) * m.weight / m.squared_weight);
    y[problem.l] = root * (targets[row] - m.target);
    x[problem.l++] = node;
    for (int i = 0; i < INPUT_COUNT; i++)
      *node++ = (struct feature_node){i + 1, root * (d->rows[row].value[i] - m.centre.value[i])};
    *node++ = (struct feature_node){.index = -1};
  }
  struct parameter parameter = {
      .solver_type = L2R_L2LOSS_SVR, .eps = TOLERANCE, .C = 1 / (2 * shrinkage)};
  liblinear_silence();
  struct model *solution = train(&problem, &parameter);
  for (unsigned i = 0; i < INPUT_COUNT; i++) {
    fit.weight[i] = solution->w[i];
    fit.intercept -= fit.weight[i] * m.centre.value[i];
  }
  free_and_destroy_model(&solution);
  return fit;
}
