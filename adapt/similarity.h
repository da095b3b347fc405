/* similarity.h: Kistler and Franz's measure of how alike two profiles are, from 0 to 1. It is
 * symmetric. Changes well below `ignored` in each component give 1, and changes well above it give
 * the cosine of the angle between the vectors. */
#pragma once

#include <stddef.h>

double similarity(const double *before, const double *now, size_t count, double ignored);
