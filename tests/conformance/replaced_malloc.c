// The program's own allocator serves the C library too.
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <dlfcn.h>
#include <locale.h>

static _Alignas(64) char pool[1 << 24];
static atomic_size_t used;
static int ours(const void *p) { return (uintptr_t)p - (uintptr_t)pool < sizeof pool; }

void *malloc(size_t size) {
  char *p = pool + atomic_fetch_add(&used, (size + 31) / 16 * 16) + 16;
  ((size_t *)p)[-1] = size;
  return p;
}
void free(void *p) {
  if (p && !ours(p)) abort();
}
void *calloc(size_t count, size_t size) { return malloc(count * size); }
void *realloc(void *old, size_t size) {
  void *p = malloc(size);
  free(old);
  if (old) memcpy(p, old, ((size_t *)old)[-1] < size ? ((size_t *)old)[-1] : size);
  return p;
}

static _Thread_local int depth = 3;
static void *copy_in_thread(void *text) { return strdup((char *)text + depth); }

int main(void) {
  char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  for (int i = 0; i < 5000; i++) fprintf(stream, "%d,", i);
  fclose(stream);
  printf("%zu %d\n", size, ours(text));
  pthread_t thread;
  void *copy;
  pthread_create(&thread, NULL, copy_in_thread, "in thread");
  pthread_join(thread, &copy);
  printf("%s %d\n", (char *)copy, ours(copy));
  setenv("SOME_NAME", "value", 1);
  setlocale(LC_ALL, "C.UTF-8");
  printf("%d %d\n", ours(getenv("SOME_NAME")), !dlopen("libabsent.so", RTLD_NOW) && dlerror());
  // A library that comes later allocates from the pool too.
  void *library = dlopen("libstdc++.so.6", RTLD_NOW);
  char *(*demangle)(const char *, char *, size_t *, int *) = dlsym(library, "__cxa_demangle");
  char *name = demangle("_Z1fi", NULL, NULL, NULL);
  printf("%s %d\n", name, ours(name));
  free(name);
  for (int i = 0; i < 100; i++) atexit((void (*)(void))rand);
}
