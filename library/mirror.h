/* mirror.h: a scratch module whose globals stand for those of the host's module. Each claims no
 * more than the host's own promises, so no pass can reach or rely on what it does not see. */
#pragma once

#include <glib.h>
#include <llvm-c/Core.h>

typedef struct {
  LLVMModuleRef host, module;
  LLVMBuilderRef builder;
  GHashTable *reflections; /* the host's constant -> ours; void once passes have run */
  GHashTable *originals;   /* the name of our global -> the host's constant */
} mirror;

mirror mirror_open(LLVMModuleRef host);

/* Our declaration of the host's function. */
LLVMValueRef mirror_function(mirror *m, LLVMValueRef function);

/* A further function, for a copy of the body. Calls to it that remain go to the original. */
LLVMValueRef mirror_add_twin(mirror *m, LLVMValueRef function);

/* Makes one of our functions, whose body came from the host, name our globals. */
void mirror_reflect_body(mirror *m, LLVMValueRef function);

/* Hands the globals that passes have made to the host, points all uses of our globals at the
 * host's, and frees the module. */
void mirror_close(mirror *m);
