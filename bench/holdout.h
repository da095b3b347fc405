/* holdout.h: models for leave-one-program-out evaluation. The model that a program gets was trained
 * on no record of that program, whatever the input. */
#pragma once

#include "core/archive.h"
#include "core/suite.h"

/* One kind of data and one learner. */
typedef struct {
  char *name;         /* such as "random", or "random/svm" where learners were named */
  GHashTable *models; /* from a program's name to the path of its model */
} holdout;

/* Trains into `folder`, and gives an array of holdout: one for each search and learner. No searches
 * stand for each one in the archive and, if that is several, "merged"; no learners for the default.
 */
GArray *holdouts_new(const suite *s, const archive *a, char **searches, char **learners,
                     const char *folder, GError **error);
