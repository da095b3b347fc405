/* crash_guard.h: LLVM crashes or aborts on some bad input. While a guard is up, that ends the
 * process with status 125 and a message naming what it was working on. */
#pragma once

/* Called with the cause, in a signal handler. */
typedef void crash_reporter(const char *file, const char *subject, const char *cause);

/* Prints to standard error. */
void crash_print(const char *file, const char *subject, const char *cause);

void crash_guard_raise(crash_reporter *report);

/* Puts back the signal dispositions and the signal stack that it found. */
void crash_guard_lower(void);

/* Both strings are borrowed; `subject` may be NULL. */
void crash_guard_blame(const char *file, const char *subject);

/* Ends the process as a crash would, with this cause. */
_Noreturn void crash_guard_trip(const char *cause);
