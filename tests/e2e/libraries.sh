#!/usr/bin/env bash
# Shared libraries, plug-ins, object files and archives, which may all use the program's symbols.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

cat >main.c <<'EOF'
#include <stdio.h>
int base = 40, answer(void);
int one(void) { return 1; }
int main(void) { printf("%d\n", answer()); }
EOF
cat >answer.c <<'EOF'
#include <stdio.h>
extern int base;
int one(void), (*volatile through_data)(void) = one;
static int ready;
__attribute__((constructor)) static void prepare(void) { ready = 1; }
int answer(void) { return fflush(stdout) + base + one() + through_data() * ready; }
EOF
echo 'int nowhere(void); int unwanted(void) { return nowhere(); }' >unwanted.c
mkdir shared static
gcc -shared -fPIC -Wl,-z,now answer.c -o shared/libanswer.so
gcc -O2 -g -c answer.c unwanted.c
gcc -O2 -S answer.c
ar rc static/libanswer.a answer.o unwanted.o
for words in "-Lshared -lanswer" "-L shared -l:libanswer.so" shared/libanswer.so \
  "-Lstatic -lanswer" static/libanswer.a answer.o answer.s; do
  # shellcheck disable=SC2086 # several words
  expect_equal "$(jitune run main.c $words)" 42
done
expect_refusal "'nowhere'" run main.c answer.o unwanted.o
echo '_Thread_local int own; int answer(void) { return own++; }' | gcc -c -x c - -o tls.o
expect_refusal "'own' is thread-local" run main.c tls.o

cat >host.c <<'EOF'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
int base = 40;
int one(void) { return 1; }
int atoi(const char *text) { return -((int (*)(const char *))dlsym(RTLD_NEXT, "atoi"))(text); }
int main(void) {
  int (*answer)(void) = dlsym(dlopen("shared/libanswer.so", RTLD_NOW), "answer");
  printf("%d %d %d\n", answer(), dlsym(RTLD_DEFAULT, "one") == one, atoi("3"));
}
EOF
expect_equal "$(jitune run host.c)" "42 1 -3"

cat >thrower.cpp <<'EOF'
#include <stdexcept>
#include <vector>
int pick(std::vector<int> &all, void (*before)()) { return before(), all.at(3); }
EOF
cat >catcher.cpp <<'EOF'
#include <cstdio>
#include <stdexcept>
#include <vector>
int pick(std::vector<int> &, void (*)());
int main() {
  std::vector<int> none;
  try { pick(none, [] {}); } catch (const std::out_of_range &) { std::puts("range"); }
  try { pick(none, [] { throw 1; }); } catch (int) { std::puts("int"); }
}
EOF
g++ -c thrower.cpp
expect_equal "$(jitune run catcher.cpp thrower.o | xargs)" "range int"

cat >parallel.c <<'EOF'
#include <omp.h>
#include <stdio.h>
int main(void) {
  long sum = 0, threads = 0;
#pragma omp parallel for reduction(+ : sum) reduction(max : threads) num_threads(3)
  for (long i = 0; i < 3000000; i++) sum += i % 7, threads = omp_get_num_threads();
  printf("%ld %ld\n", sum, threads);
}
EOF
expect_equal "$(CFLAGS=-fopenmp jitune run --stress 1 parallel.c)" "8999994 3"
