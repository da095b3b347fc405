/* programs.h: real IR, before any pass, for the tests of passes/ and features/. */
#pragma once

#include <glib.h>
#include <glob.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <stdbool.h>
#include <string.h>

/* The IR, as text, of each of the files that match the patterns, which are separated by spaces. */
static inline GPtrArray *programs_new(const char *patterns) {
  GPtrArray *programs = g_ptr_array_new_with_free_func(g_free);
  g_auto(GStrv) each = g_strsplit(patterns, " ", 0);
  glob_t found = {0};
  for (char **pattern = each; *pattern; pattern++)
    g_assert_true(glob(*pattern, pattern == each ? 0 : GLOB_APPEND, NULL, &found) == 0);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    char *command[] = {"clang-22",   "-w", "-O2", "-Xclang", "-disable-llvm-passes",
                       "-emit-llvm", "-S", "-o",  "-",       found.gl_pathv[i],
                       NULL};
    char *text = NULL;
    int status = 0;
    g_assert_true(g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &text, NULL,
                               &status, NULL) &&
                  status == 0);
    g_ptr_array_add(programs, text);
  }
  globfree(&found);
  return programs;
}

static inline LLVMModuleRef programs_parse(LLVMContextRef context, const char *text) {
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "", true);
  LLVMModuleRef module = NULL;
  char *message = NULL;
  if (LLVMParseIRInContext2(context, buffer, &module, &message)) g_error("%s", message);
  LLVMDisposeMemoryBuffer(buffer);
  return module;
}
