/* describe.h: a model and its decisions as text, in whole lines. Free each result with g_free. */
#pragma once

#include "train/model.h"

/* The learner, the programs that it saw, and each level's portfolio or rules. */
char *model_summary_new(const model *m);

/* Why model_choose() answers the query as it does: predicted costs, and the features or rules
 * that decided. Every line is indented. */
char *model_explanation_new(const model *m, const policy_query *query, double balance);

/* Appends the rule that starts at `c`, with `format_feature` writing each feature, and gives the
 * next rule's start. */
const condition *rule_append(GString *out, const condition *c, const char *conjunction,
                             void (*format_feature)(GString *out, feature f));
