/* image.h: what a guest needs to start, as plain addresses. Nothing in guest/ compiles. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { TLS_HEADER_SIZE = 8 };

/* A library's thread-local variable; each thread keeps its address at this offset. */
typedef struct {
  const char *name;
  size_t offset;
} tls_import;

typedef struct {
  size_t size, alignment, initial_size;
  uint8_t *initial;
  GArray *imports; /* of tls_import */
} tls_layout;

/* The guest stores what `resolver` returns in `slot`, before any constructor runs. */
typedef struct {
  uintptr_t resolver;
  uintptr_t *slot;
} ifunc_binding;

typedef struct {
  uintptr_t main, constants_end;
  GArray *constructors, *destructors; /* of uintptr_t, by ascending priority */
  GArray *ifuncs;
  tls_layout tls;
  bool debugged;
  /* Points the libraries loaded so far at the program's definitions. */
  void (*interpose)(const void *program);
  const void *program;
} guest_image;
