/* program.h: a loaded program: its module, and for each global an ordinal and an address that
 * never change. Data exists once; a function's address is that of its stub. The module may be
 * lazy, and then its use lists are incomplete. */
#pragma once

#include "runtime/load/sources.h"
#include "runtime/space.h"

#include <llvm-c/Target.h>

enum { FUNCTION_LIMIT = 1000000, STUB_SIZE = 16 };

typedef enum {
  SYMBOL_FUNCTION, /* ordinals below function_count are these, and only these */
  SYMBOL_IFUNC,
  SYMBOL_VARIABLE,
  SYMBOL_THREAD_LOCAL,          /* its address is an offset in the thread's block */
  SYMBOL_EXTERNAL,              /* in a library, or defined by module assembly */
  SYMBOL_EXTERNAL_THREAD_LOCAL, /* its address is the offset of a pointer to it, likewise */
  SYMBOL_ABSENT,                /* weak and undefined: null */
  SYMBOL_UNDEFINED,
} symbol_kind;

typedef struct {
  LLVMValueRef value;
  uintptr_t address;
  symbol_kind kind;
  bool body_loaded;
  bool named_by_object; /* linked code has asked for it by its plain name */
  struct shape *shape;  /* see extract/shape.h */
} symbol;

/* Pointers to constructors or destructors, such as a section ".init_array.101". */
typedef struct {
  const char *name;
  uintptr_t address;
  size_t size;
} hook_section;

typedef struct {
  const char *file; /* for messages */
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMTargetDataRef layout;
  cache_key key; /* covers all that compiled code takes from the program */
  bool verified, debug_info;
  bool has_libraries; /* which may use its variables */
  space space;
  symbol *symbols;
  uint32_t symbol_count, function_count;
  GHashTable *ordinals;       /* global -> ordinal + 1 */
  GHashTable *linker_symbols; /* name -> address, for section bounds and module assembly */
  GHashTable *label_numbers;  /* see constants.h */
  struct exports *exports;    /* see exports.h; NULL if they are not shown */
  struct facts *facts;        /* see extract/facts.h; NULL if none are sought */
  GBytes *objects;            /* the job's object files and archives as one object, or NULL */
  GArray *native_hooks;       /* of hook_section, from those and from module assembly */
  LLVMPassManagerRef body_loader;
  char *host_cpu, *host_features;
} program;

/* Reads the job's files, loads its libraries and gives out addresses; writes no data yet. A process
 * can hold one program, and holds it to its end. */
program *program_open(const job *j, const source_options *options, GError **error);

/* NULL for an intrinsic, an alias or one of LLVM's own lists. */
symbol *program_symbol(const program *p, LLVMValueRef global);

static inline uint32_t program_ordinal(const program *p, const symbol *s) {
  return (uint32_t)(s - p->symbols);
}

/* The function whose stub is at this address, or NULL. */
symbol *program_function_at(const program *p, uintptr_t address);

/* The function, variable, alias or ifunc of that name, or NULL. */
LLVMValueRef program_global_named(const program *p, const char *name);

/* The name that a linker knows a global by. */
const char *program_link_name(LLVMValueRef global);

/* Reads and verifies a function's body. Invalid IR is one of LLVM's fatal errors. */
LLVMValueRef program_body(program *p, symbol *function);
