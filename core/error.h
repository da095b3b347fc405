/* error.h: a function that can fail takes a GError and returns false or NULL.
 * The message names the file and the cause, and is printed once, by the command line. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The exit status of every failure of our own, chosen to be rare among programs. */
enum { EXIT_JITUNE_FAILED = 125 };

void error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets the error and yields false. */
#define fail(error, ...) (error_set(error, __VA_ARGS__), false)
