#include "collect/trial.h"

#include "runtime/clock.h"
#include "runtime/crash_guard.h"
#include "runtime/guest/start.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/single_threaded.h>
#include <sys/wait.h>
#include <unistd.h>

static const double EXIT_CHECK_MS = 2;

static void ring_at_exit(void) {
  the_channel()->guest_had_threads = !__libc_single_threaded;
  channel_request(REQUEST_FINISH, 0);
}

/* A call that changes CPU gives no sample, and long calls are the likeliest to. */
static void keep_to_lane(unsigned lane) {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return;
  unsigned chosen = lane % (unsigned)CPU_COUNT(&cpus), seen = 0;
  for (size_t cpu = CPU_SETSIZE; cpu-- > 0;)
    if (CPU_ISSET(cpu, &cpus) && seen++ != chosen) CPU_CLR(cpu, &cpus);
  sched_setaffinity(0, sizeof cpus, &cpus);
}

static _Noreturn void become_guest(const engine *e, const job *j, int input, int output, int lane) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  if (lane != ANY_LANE && !the_channel()->guest_had_threads) keep_to_lane((unsigned)lane);
  crash_guard_lower();
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  dup2(input, STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  int nowhere = open("/dev/null", O_WRONLY);
  if (nowhere >= 0) dup2(nowhere, STDERR_FILENO);
  close_range(STDERR_FILENO + 1, ~0U, 0);
  guest_start(&e->image, j->files[0], j->arguments, ring_at_exit);
}

static uint64_t hash_of(int file) {
  size_t size = (size_t)lseek(file, 0, SEEK_END);
  void *bytes = size ? mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0) : MAP_FAILED;
  if (bytes == MAP_FAILED) return 1;
  uint64_t hash = XXH3_64bits(bytes, size);
  munmap(bytes, size);
  return hash;
}

static void supervise(engine *e, tiering *t, pid_t guest, double limit_ms, trial *result) {
  double start_ms = wall_ms(), wait_ms = EXIT_CHECK_MS;
  while (waitpid(guest, &result->status, WNOHANG) == 0) {
    if (engine_serve(e, t, wait_ms)) wait_ms = EXIT_CHECK_MS / 10;
    /* A guest that waits for the compiler is not the one that hangs. */
    if (!workers_idle(e->workers)) start_ms = wall_ms();
    if (wall_ms() - start_ms < limit_ms) continue;
    result->hung = true;
    kill(guest, SIGKILL);
  }
  kill(-guest, SIGKILL);
  result->wall_ms = wall_ms() - start_ms;
}

bool trial_run(engine *e, tiering *t, const job *j, double limit_ms, int lane, trial *result,
               GError **error) {
  const char *input_path = j->input ? j->input : "/dev/null";
  int input = open(input_path, O_RDONLY);
  if (input < 0) return fail(error, "%s: %s", input_path, g_strerror(errno));
  int output = memfd_create("output", 0);
  pid_t guest = output < 0 ? -1 : fork();
  if (guest == 0) become_guest(e, j, input, output, lane);
  bool started = guest > 0 || fail(error, "cannot start a run: %s", g_strerror(errno));
  if (started) {
    *result = (trial){0};
    supervise(e, t, guest, limit_ms, result);
    result->output_hash = hash_of(output);
  }
  close(input);
  if (output >= 0) close(output);
  return started;
}

outcome trial_judge(const trial *result, const trial *expected) {
  if (result->hung) return OUTCOME_HUNG;
  if (result->status != expected->status)
    return WIFSIGNALED(result->status) ? OUTCOME_PROGRAM_CRASHED : OUTCOME_WRONG_OUTPUT;
  return expected->output_hash && result->output_hash != expected->output_hash
             ? OUTCOME_WRONG_OUTPUT
             : OUTCOME_OK;
}
