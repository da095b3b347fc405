/* code_cache.h: a program's compiled code and profile from earlier runs, as one cache entry. Its
 * key covers the IR, the policy, the CPU and this build, so whatever is found can be linked as it
 * is. */
#pragma once

#include "runtime/tier/profiles.h"

typedef struct code_cache code_cache;

extern const sealed_format code_cache_format;
cache_key code_cache_key(const engine *e);

/* Reads the entry, if there is one, and applies its profile. */
code_cache *code_cache_open(engine *e, const char *folder, standing *standings);

bool code_cache_has(const code_cache *c, uint32_t function);

/* Installs and enters the function's best cached code, with its loops; false if there is none. */
bool code_cache_install(code_cache *c, uint32_t function);

/* Does so for the next function that earlier runs called; false when none is left. */
bool code_cache_install_next(code_cache *c);

/* Stores the engine's code, unless LLVM has compiled nothing since the last time. */
void code_cache_save(code_cache *c, const standing *standings);
