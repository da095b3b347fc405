/* client.h: the policy that asks a model server. Any number of processes forked after its creation
 * may choose at once, each on one thread. The first failure in any of them prints one warning, and
 * from then on all use the fallback. */
#pragma once

#include "core/policy.h"

/* Consumes `fallback`, even on failure. Opens nothing until it is asked to choose. */
policy *client_take_fallback(const char *folder, policy *fallback, GError **error);
