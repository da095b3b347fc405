/* file.h: whole files in and out, with errors in the form "PATH: cause". */
#pragma once

#include "core/error.h"

/* Works on pipes too. The bytes are followed by a zero byte that their size leaves out. */
GBytes *file_read(const char *path, GError **error);

/* Replaces a regular file in one step; writes through to anything else, such as /dev/stdout. */
bool file_write(const char *path, const void *data, size_t size, GError **error);
