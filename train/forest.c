#include "train/forest.h"

#include "core/step.h"

#include <math.h>
#include <string.h>

enum { TREES = 48, SPLITS_TRIED = 10 };
static const double LEAST_LEAF_SHARE = 0.012, UNIT = 1000;

/* Where a function spends its time tells far more than its static counts, which only add noise. */
static const unsigned useful_inputs[] = {FEATURE_INSTRUCTIONS,
                                         FEATURE_LOOPS,
                                         FEATURE_IMPORTED_CALL,
                                         FEATURE_COMPUTED_GOTO,
                                         FEATURE_RUN_STRAIGHT,
                                         FEATURE_RUN_SHORT,
                                         FEATURE_RUN_TRIPS,
                                         FEATURE_RUN_ARITHMETIC,
                                         FEATURE_RUN_FLOAT,
                                         FEATURE_RUN_ARRAYS,
                                         FEATURE_RUN_BRANCHES,
                                         FEATURE_RUN_CALLS,
                                         FEATURE_RUN_COVERAGE,
                                         INPUT_RUN_STRAIGHT_PRODUCT_RUN_TRIPS,
                                         INPUT_RUN_STRAIGHT_PRODUCT_RUN_ARRAYS,
                                         INPUT_RUN_STRAIGHT_PRODUCT_RUN_FLOAT,
                                         INPUT_RUN_STRAIGHT_PRODUCT_RUN_ARITHMETIC,
                                         INPUT_RUN_SHORT_PRODUCT_RUN_ARRAYS,
                                         INPUT_RUN_ARRAYS_RATIO_RUN_BRANCHES};

void forest_init(forest *f) {
  *f = (forest){
      g_array_new(FALSE, FALSE, sizeof(uint32_t)), g_array_new(FALSE, FALSE, sizeof(forest_node)),
      g_array_new(FALSE, FALSE, sizeof(modifier)), g_array_new(FALSE, FALSE, sizeof(uint16_t))};
}

void forest_clear(forest *f) {
  GArray *arrays[] = {f->roots, f->nodes, f->modifiers, f->leaves};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_array_unref(arrays[i]);
}

bool forest_is_valid(const forest *f) {
  bool valid = f->modifiers->len <= FOREST_MOST_OUTPUTS;
  for (unsigned i = 0; i < f->roots->len; i++)
    valid &= g_array_index(f->roots, uint32_t, i) < f->nodes->len;
  for (unsigned i = 0; i < f->leaves->len; i++) valid &= g_array_index(f->leaves, uint16_t, i) > 0;
  for (unsigned i = 0; i < f->nodes->len; i++) {
    const forest_node *node = &g_array_index(f->nodes, forest_node, i);
    valid &= node->input == FOREST_LEAF
                 ? (node->next + UINT64_C(1)) * f->modifiers->len <= f->leaves->len
                 : node->input < FOREST_LEAF && node->next > i && node->next < f->nodes->len;
  }
  return valid;
}

void forest_predict(const forest *f, const inputs *x, double *outputs) {
  unsigned count = f->modifiers->len;
  uint64_t sums[FOREST_MOST_OUTPUTS] = {0};
  const forest_node *nodes = (const forest_node *)(void *)f->nodes->data;
  for (unsigned tree = 0; tree < f->roots->len; tree++) {
    const forest_node *node = &nodes[g_array_index(f->roots, uint32_t, tree)];
    while (node->input != FOREST_LEAF)
      node = x->value[node->input] < node->threshold ? node + 1 : &nodes[node->next];
    for (unsigned o = 0; o < count; o++)
      sums[o] += g_array_index(f->leaves, uint16_t, (size_t)node->next *count + o);
  }
  for (unsigned o = 0; o < count; o++) outputs[o] = (double)sums[o] / UNIT / f->roots->len;
}

typedef struct {
  forest *forest;
  const forest_examples *examples;
  GRand *dice;
  double least_weight;
} grower;

typedef struct {
  double weight, sums[FOREST_MOST_OUTPUTS];
} totals;

static void add_row(const grower *g, totals *t, unsigned row) {
  unsigned count = g->forest->modifiers->len;
  const double *targets = g->examples->targets + (size_t)row * count,
               weight = g->examples->weights[row];
  t->weight += weight;
  for (unsigned o = 0; o < count; o++)
    t->sums[o] += weight * (isnan(targets[o]) ? g->examples->averages[o] : targets[o]);
}

/* A random threshold on a random input; returns how much of the variance it explains. */
static double try_split(const grower *g, const unsigned *rows, unsigned count, const totals *all,
                        forest_node *split) {
  split->input = useful_inputs[g_rand_int_range(g->dice, 0, G_N_ELEMENTS(useful_inputs))];
  double low = INFINITY, high = -INFINITY;
  for (unsigned i = 0; i < count; i++) {
    low = fmin(low, g->examples->rows[rows[i]].value[split->input]);
    high = fmax(high, g->examples->rows[rows[i]].value[split->input]);
  }
  split->threshold = g_rand_double_range(g->dice, low, high);
  totals below = {0};
  for (unsigned i = 0; i < count; i++)
    if (g->examples->rows[rows[i]].value[split->input] < split->threshold)
      add_row(g, &below, rows[i]);
  double above = all->weight - below.weight, gain = 0;
  if (fmin(below.weight, above) < g->least_weight) return 0;
  for (unsigned o = 0; o < g->forest->modifiers->len; o++) {
    double gap = below.sums[o] / below.weight - (all->sums[o] - below.sums[o]) / above;
    gain += gap * gap;
  }
  return gain * below.weight * above;
}

static void grow(const grower *g, unsigned *rows, unsigned count) {
  forest *f = g->forest;
  totals all = {0};
  for (unsigned i = 0; i < count; i++) add_row(g, &all, rows[i]);
  forest_node best = {FOREST_LEAF, f->leaves->len / f->modifiers->len, 0};
  double most = 0;
  for (unsigned i = 0; all.weight >= 2 * g->least_weight && i < SPLITS_TRIED; i++) {
    forest_node split = {0};
    double gain = try_split(g, rows, count, &all, &split);
    if (gain > most) best = split;
    most = fmax(most, gain);
  }
  unsigned at = f->nodes->len, below = 0;
  g_array_append_val(f->nodes, best);
  if (best.input == FOREST_LEAF) {
    for (unsigned o = 0; o < f->modifiers->len; o++) {
      uint16_t mean = (uint16_t)lround(fmin(UNIT * all.sums[o] / all.weight, UINT16_MAX));
      g_array_append_val(f->leaves, mean);
    }
    return;
  }
  for (unsigned i = 0; i < count; i++) {
    unsigned row = rows[i];
    if (g->examples->rows[row].value[best.input] >= best.threshold) continue;
    rows[i] = rows[below];
    rows[below++] = row;
  }
  grow(g, rows, below);
  g_array_index(f->nodes, forest_node, at).next = f->nodes->len;
  grow(g, rows + below, count - below);
}

void forest_grow(forest *f, const forest_examples *examples, uint32_t seed) {
  g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
  g_autofree unsigned *rows = g_new(unsigned, examples->row_count);
  grower g = {f, examples, dice, 0};
  for (unsigned row = 0; row < examples->row_count; row++) {
    rows[row] = row;
    g.least_weight += LEAST_LEAF_SHARE * examples->weights[row];
  }
  for (unsigned tree = 0; tree < TREES; tree++) {
    g_array_append_val(f->roots, f->nodes->len);
    grow(&g, rows, examples->row_count);
  }
}

static void keep_columns(GArray *array, const bool *wanted, unsigned count) {
  size_t size = g_array_get_element_size(array), kept = 0;
  for (size_t i = 0; i < array->len; i++)
    if (wanted[i % count]) memmove(array->data + kept++ * size, array->data + i * size, size);
  g_array_set_size(array, (unsigned)kept);
}

void forest_keep(forest *f, const bool *wanted) {
  keep_columns(f->leaves, wanted, f->modifiers->len);
  keep_columns(f->modifiers, wanted, f->modifiers->len);
}
