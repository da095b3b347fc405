/* threads.h: looks at a guest's threads from outside. One that is blocked in a system call is left
 * alone, and is checked afterwards not to have run; any other is stopped with ptrace. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/user.h>

typedef enum { THREAD_GONE, THREAD_BLOCKED, THREAD_STOPPED, THREAD_UNKNOWN } thread_state;

typedef struct {
  pid_t id;
  thread_state state;
  struct user_regs_struct registers; /* of a blocked thread, only rsp and rip */
  uint64_t switches;
  int signal; /* that it was about to receive */
  bool seized;
} held_thread;

/* An array of pid_t; empty if the process has ended. */
GArray *threads_list_new(pid_t process);

held_thread thread_hold(pid_t id);

/* Whether what was read from the thread since thread_hold is from one moment. */
bool thread_stood_still(const held_thread *t);

/* Returns false if the thread has yet to stop, and must be released again later. */
bool thread_release(held_thread *t);
