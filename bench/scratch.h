/* scratch.h: a private temporary folder, known by its absolute path. Freeing it removes it with
 * all that it holds. */
#pragma once

#include "core/error.h"

typedef char scratch;

scratch *scratch_new(GError **error);
void scratch_free(scratch *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(scratch, scratch_free)
