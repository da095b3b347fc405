#include "tune/ledger.h"

#include "core/sealed.h"
#include "runtime/clock.h"

#include <math.h>
#include <string.h>

#define ENTRANTS_TYPE "a(ssddubb)"
#define CONTESTS_TYPE "a(ayddd" ENTRANTS_TYPE ")"
static const sealed_format FORMAT = {"search", "JTTUNE", 1, "(ayu" CONTESTS_TYPE ")"};

static void decode_entrants(contest *c, GVariantIter *list) {
  const char *full = NULL, *shrunk = NULL;
  gboolean failed = false, retired = false;
  for (entrant e = {0}; g_variant_iter_next(list, "(&s&sddubb)", &full, &shrunk, &e.score,
                                            &e.compile_ratio, &e.runs, &failed, &retired);) {
    if (!recipe_parse(full, &e.recipe) || !recipe_parse(shrunk, &e.shrunk)) continue;
    e.failed = failed;
    e.retired = retired;
    e.sample_count = MIN(e.runs, KEPT_SAMPLES);
    for (unsigned s = 0; s < e.sample_count; s++) e.samples[s] = e.score;
    g_array_append_val(c->entrants, e);
  }
}

static bool decode(ledger *l, GVariant *value, GError **error) {
  const char *subject = NULL, *name = NULL;
  g_autoptr(GVariantIter) contests = NULL;
  g_variant_get(value, "(^&ayu" CONTESTS_TYPE ")", &subject, &l->rounds, &contests);
  if (strcmp(subject, l->subject) != 0)
    return fail(error, "%s holds the search for %s; remove it, or choose another output", l->path,
                subject);
  GVariantIter *entrants = NULL;
  for (contest read; g_variant_iter_next(contests, "(^&ayddd" ENTRANTS_TYPE ")", &name, &read.share,
                                         &read.deviation_sum, &read.deviation_count, &entrants);
       g_variant_iter_free(entrants)) {
    contest *c = ledger_contest(l, name);
    c->share = read.share;
    c->deviation_sum = read.deviation_sum;
    c->deviation_count = read.deviation_count;
    decode_entrants(c, entrants);
  }
  return true;
}

ledger *ledger_open(const char *path, const char *subject, GError **error) {
  g_autoptr(ledger) l = g_new(ledger, 1);
  *l = (ledger){g_strdup(path), g_strdup(subject),
                g_ptr_array_new_with_free_func((GDestroyNotify)contest_free), 0, 0};
  if (!g_file_test(path, G_FILE_TEST_EXISTS)) return g_steal_pointer(&l);
  g_autoptr(GVariant) value = sealed_load(&FORMAT, path, error);
  return value && decode(l, value, error) ? g_steal_pointer(&l) : NULL;
}

void ledger_free(ledger *l) {
  g_ptr_array_unref(l->contests);
  g_free(l->path);
  g_free(l->subject);
  g_free(l);
}

static GVariant *encode_entrants(const contest *c) {
  GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(ENTRANTS_TYPE));
  for (unsigned i = 0; i < c->entrants->len; i++) {
    const entrant *e = contest_at(c, i);
    g_autofree char *full = recipe_text_new(&e->recipe);
    g_autofree char *shrunk = recipe_text_new(&e->shrunk);
    if (e->runs || e->failed)
      g_variant_builder_add(&list, "(ssddubb)", full, shrunk, e->score, e->compile_ratio, e->runs,
                            e->failed, e->retired);
  }
  return g_variant_builder_end(&list);
}

bool ledger_save(ledger *l, GError **error) {
  GVariantBuilder contests = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(CONTESTS_TYPE));
  for (unsigned i = 0; i < l->contests->len; i++) {
    const contest *c = l->contests->pdata[i];
    g_variant_builder_add(&contests, "(^ayddd*)", c->name, c->share, c->deviation_sum,
                          c->deviation_count, encode_entrants(c));
  }
  l->saved_ms = wall_ms();
  return sealed_save(
      &FORMAT, g_variant_new("(^ayu*)", l->subject, l->rounds, g_variant_builder_end(&contests)),
      l->path, error);
}

contest *ledger_contest(ledger *l, const char *name) {
  for (unsigned i = 0; i < l->contests->len; i++)
    if (strcmp(((contest *)l->contests->pdata[i])->name, name) == 0) return l->contests->pdata[i];
  contest *c = contest_new(name);
  g_ptr_array_add(l->contests, c);
  return c;
}

double ledger_best_ratio(const ledger *l) {
  double cost = 0, total = 0;
  for (unsigned i = 0; i < l->contests->len; i++) {
    const contest *c = l->contests->pdata[i];
    const entrant *champion = contest_champion(c);
    cost += c->share * (champion ? exp(champion->score) : 1);
    total += c->share;
  }
  return total > 0 ? cost / total : 1;
}
