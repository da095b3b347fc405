#include "tune/recipe.h"

#include "core/pipeline.h"

#include <string.h>

/* What -O3 adds to -O2. */
static const char *const o3_rewrites[][2] = {
    {"no-nontrivial", "nontrivial"},
    {"loop-unroll<O2>,transform", "loop-unroll<O3>,transform"},
    {"openmp-opt-cgscc", "argpromotion,openmp-opt-cgscc"}};

void recipe_add(recipe *r, unsigned e) {
  const char *dial = edit_at(e)->dial;
  FOR_EACH_EDIT (other, r)
    if (dial && edit_at(other)->dial == dial) recipe_remove(r, other);
  r->words[e / 64] |= UINT64_C(1) << e % 64;
}

unsigned recipe_next(const recipe *r, unsigned from) {
  for (; from < MOST_EDITS; from += 64 - from % 64) {
    uint64_t rest = r->words[from / 64] >> from % 64;
    if (rest) return from + (unsigned)__builtin_ctzll(rest);
  }
  return MOST_EDITS;
}

unsigned recipe_size(const recipe *r) {
  unsigned size = 0;
  FOR_EACH_EDIT (e, r) size++;
  return size;
}

bool recipe_equal(const recipe *a, const recipe *b) { return memcmp(a, b, sizeof *a) == 0; }

recipe recipe_from_modifier(modifier m) {
  recipe r = {0};
  for (step s = 0; s < STEP_COUNT; s++)
    if (!modifier_keeps(m, s) && edit_dropping(s) >= 0) recipe_add(&r, (unsigned)edit_dropping(s));
  return r;
}

static void append(char **list, const char *separator, const char *item) {
  char *longer = *list ? g_strconcat(*list, separator, item, NULL) : g_strdup(item);
  g_free(*list);
  *list = longer;
}

static char *passes_new(const recipe *r, modifier kept) {
  char *after[STEP_COUNT] = {0};
  if (modifier_keeps(kept, STEP_CSE_1)) after[STEP_CSE_1] = g_strdup("callsite-splitting");
  FOR_EACH_EDIT (e, r)
    if (edit_at(e)->kind == EDIT_ADD || edit_at(e)->kind == EDIT_MOVE)
      append(&after[edit_at(e)->anchor], ",", edit_at(e)->text);
  g_autofree char *extended = pipeline_extended_new(kept, (const char *const *)after);
  for (step s = 0; s < STEP_COUNT; s++) g_free(after[s]);
  GString *passes = g_string_new(extended);
  for (size_t i = 0; i < G_N_ELEMENTS(o3_rewrites); i++)
    g_string_replace(passes, o3_rewrites[i][0], o3_rewrites[i][1], 0);
  FOR_EACH_EDIT (e, r)
    if (edit_at(e)->kind == EDIT_REWRITE)
      g_string_replace(passes, edit_at(e)->dial, edit_at(e)->text, 0);
  return g_string_free(passes, FALSE);
}

owned_plan recipe_plan_new(const recipe *r) {
  modifier kept = MODIFIER_O2;
  char *pass_options = NULL, *backend_options = NULL;
  FOR_EACH_EDIT (index, r) {
    const edit *e = edit_at(index);
    if (e->kind == EDIT_DROP || e->kind == EDIT_MOVE) kept &= ~STEP_BIT(e->step);
    if (e->kind == EDIT_PASS_OPTION) append(&pass_options, " ", e->text);
    if (e->kind == EDIT_BACKEND_OPTION) append(&backend_options, " ", e->text);
  }
  return (plan){passes_new(r, kept), kept, 3, pass_options, backend_options};
}

void owned_plan_clear(owned_plan *p) {
  g_free((char *)p->passes);
  g_free((char *)p->pass_options);
  g_free((char *)p->backend_options);
}

char *recipe_text_new(const recipe *r) {
  char *text = NULL;
  FOR_EACH_EDIT (e, r) append(&text, ", ", edit_at(e)->name);
  return text ? text : g_strdup("");
}

bool recipe_parse(const char *text, recipe *result) {
  *result = (recipe){0};
  g_auto(GStrv) names = g_strsplit(text, ", ", -1);
  for (char **name = names; *name; name++) {
    if (edit_named(*name) < 0) return false;
    recipe_add(result, (unsigned)edit_named(*name));
  }
  return true;
}
