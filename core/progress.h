/* progress.h: how far a long job has come, and the time left, on stderr. A terminal gets one bar
 * that is redrawn and finally erased; a log gets a plain line now and then. A NULL progress is
 * silent, so a library can report without asking whether anyone listens. */
#pragma once

#include <glib.h>

typedef struct progress progress;

/* `total` is in any unit that grows evenly with time: runs, or the seconds of a budget. */
progress *progress_new(const char *title, double total);
void progress_free(progress *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(progress, progress_free)

/* Cheap enough to call often. The pace is measured from the first call, so a resumed job may start
 * anywhere. The note says what is happening now. */
void progress_update(progress *p, double done, const char *note_format, ...) G_GNUC_PRINTF(3, 4);

/* Prints a line that stays, such as a warning, clear of the bar. */
void progress_print(progress *p, const char *format, ...) G_GNUC_PRINTF(2, 3);
