#!/usr/bin/env bash
# The guest's process is like a native one, whatever it inherits and however it ends.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

cat >inherited.c <<'EOF'
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
int main(void) {
  sigset_t blocked;
  stack_t stack;
  struct rlimit limit;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  sigaltstack(NULL, &stack);
  getrlimit(RLIMIT_STACK, &limit);
  for (int i = 1; i < 32; i++) {
    struct sigaction action;
    sigaction(i, NULL, &action);
    printf("%d%d ", action.sa_handler != SIG_DFL, sigismember(&blocked, i));
  }
  for (int i = 0; i < 1024; i++)
    if (fcntl(i, F_GETFD) >= 0) printf("%d,", i);
  printf(" %d %lu\n", stack.ss_flags, limit.rlim_cur);
}
EOF
clang-22 inherited.c -o inherited
as_is() { "$@"; }
with_odd_signals() { env --ignore-signal=CHLD,PIPE,FPE --block-signal=SEGV,USR1,PROF "$@"; }
with_odd_descriptors() { "$@" <&- 2>&- 3</dev/null 999</dev/null; }
with_limits() { prlimit --stack=1000000: --fsize=100000 --nofile=64 "$@"; }
for way in as_is with_odd_signals with_odd_descriptors with_limits; do
  expect_equal "$($way "$JITUNE" run --no-cache --stress 1 inherited.c)" "$($way ./inherited)"
done

# A daemon still gets code once its parent has gone, and the parent's output has closed by then.
cat >daemon.c <<'EOF'
#include <stdio.h>
#include <unistd.h>
__attribute__((noinline)) static void late(void) { fputs("served\n", fopen("answer", "w")); }
int main(void) {
  if (fork()) return 0;
  setsid();
  for (int i = 0; i < 3; i++) close(i);
  fgetc(fopen("go", "r"));
  late();
}
EOF
mkfifo go answer
expect_equal "$(jitune run --stress 1 --stats stats.json daemon.c)" ""
sleep 0.3
echo >go
expect_equal "$(timeout 20 cat answer)" served

# No process outlives a guest that is killed, and a guest whose compiler is killed says so.
cat >waiter.c <<'EOF'
#include <stdio.h>
#include <unistd.h>
static int late(void) { return 0; }
int main(void) {
  int (*volatile call)(void) = late;
  fclose(fopen("answer", "w"));
  fgetc(fopen("go", "r"));
  return call();
}
EOF
start_waiter() {
  "$JITUNE" run --no-cache waiter.c 2>message &
  guest=$!
  cat answer
  compiler=$(xargs <"/proc/$guest/task/$guest/children")
}
has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }
start_waiter
kill -KILL "$guest"
expect_status 137 wait "$guest"
for _ in {1..200}; do has_ended "$compiler" || sleep 0.1; done
has_ended "$compiler" || fail "the compiler outlived its guest"
start_waiter
kill -KILL "$compiler"
echo >go
expect_status 125 wait "$guest"
expect_contains "$(<message)" "the compiler process was killed"
