#include "runtime/load/sources.h"

#include "core/file.h"
#include "passes/llvm_errors.h"
#include "runtime/crash_guard.h"
#include "runtime/load/compile_commands.h"

#include <errno.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <string.h>
#include <sys/stat.h>

static char **flags_new(const job *j, const source_options *options) {
  g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
  for (char **folder = j->includes; folder && *folder; folder++) {
    g_autofree char *absolute = g_canonicalize_filename(*folder, NULL);
    g_strv_builder_add_many(flags, "-I", absolute, NULL);
  }
  for (char **macro = j->defines; macro && *macro; macro++)
    g_strv_builder_add_many(flags, "-D", *macro, NULL);
  if (options->debug_info) g_strv_builder_add(flags, "-gline-tables-only");
  return g_strv_builder_end(flags);
}

static bool add_input(const char *name, char **flags, GPtrArray *inputs, GError **error) {
  const char *path = strcmp(name, "-") == 0 ? "/dev/stdin" : name;
  struct stat status;
  if (stat(path, &status) != 0) return fail(error, "%s: %s", path, g_strerror(errno));
  if (status.st_size > INPUT_SIZE_LIMIT)
    return fail(error, "%s: larger than the limit of %d MiB", path, INPUT_SIZE_LIMIT >> 20);
  if (g_str_has_suffix(path, ".json")) return compile_commands_read(path, flags, inputs, error);
  input *in = g_new0(input, 1);
  g_ptr_array_add(inputs, in);
  in->path = g_strdup(path);
  in->flags = g_strdupv(flags);
  return frontend_handles(path) || (in->ir = file_read(path, error));
}

static bool is_bitcode(GBytes *ir) {
  return g_bytes_get_size(ir) >= 4 && memcmp(g_bytes_get_data(ir, NULL), "BC\xc0\xde", 4) == 0;
}

static LLVMModuleRef open_lazily(LLVMContextRef context, const input *in, GError **error) {
  size_t size = 0;
  const char *data = g_bytes_get_data(g_bytes_ref(in->ir), &size); /* for the module's lifetime */
  g_auto(diagnostics) caught = {0};
  diagnostics_catch(&caught, context);
  LLVMModuleRef module = NULL;
  if (!LLVMGetBitcodeModuleInContext2(
          context, LLVMCreateMemoryBufferWithMemoryRange(data, size, in->path, false), &module))
    return module;
  error_set(error, "%s: cut or corrupt bitcode: %s", in->path,
            caught.first ? caught.first->message : "unreadable");
  return NULL;
}

static LLVMModuleRef parse(LLVMContextRef context, const input *in, GError **error) {
  size_t size = 0;
  const char *data = g_bytes_get_data(in->ir, &size);
  size_t mark = size >= 3 && memcmp(data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRange(data + mark, size - mark, in->path, false);
  LLVMModuleRef module = NULL;
  char *message = NULL;
  if (LLVMParseIRInContext2(context, buffer, &module, &message)) llvm_take_message(message, error);
  LLVMDisposeMemoryBuffer(buffer);
  return module;
}

static bool check_target(LLVMModuleRef module, const char *path, GError **error) {
  const char *triple = LLVMGetTarget(module);
  if (!*triple || (g_str_has_prefix(triple, "x86_64-") && strstr(triple, "-linux") &&
                   !g_str_has_suffix(triple, "x32")))
    return true;
  return fail(error, "%s: made for %s, but jitune runs x86_64 Linux programs", path, triple);
}

static bool verify(LLVMModuleRef module, const char *path, GError **error) {
  char *message = NULL;
  bool broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
  if (broken) error_set(error, "%s: invalid IR: %s", path, g_strchomp(message));
  LLVMDisposeMessage(message);
  return !broken;
}

/* Consumes `module`. */
static bool link_in(LLVMModuleRef whole, LLVMModuleRef module, const char *path, GError **error) {
  g_auto(diagnostics) caught = {0};
  diagnostics_catch(&caught, LLVMGetModuleContext(whole));
  return !LLVMLinkModules2(whole, module) ||
         fail(error, "%s: %s", path, caught.first ? caught.first->message : "cannot link it");
}

bool sources_load(sources *result, const job *j, const source_options *options, GError **error) {
  g_auto(GStrv) flags = flags_new(j, options);
  g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(input_free);
  for (char **file = j->files; *file; file++)
    if (!add_input(*file, flags, inputs, error)) return false;
  if (!frontend_compile(inputs, options->cache_folder, error)) return false;

  LLVMContextRef context = LLVMContextCreate();
  bool lazy = inputs->len == 1 && is_bitcode(((input *)inputs->pdata[0])->ir);
  *result = (sources){.verified = !lazy, .key = cache_key_start()};
  for (unsigned i = 0; i < inputs->len; i++) {
    const input *in = inputs->pdata[i];
    crash_guard_blame(g_intern_string(in->path), NULL);
    cache_key_add(&result->key, g_bytes_get_data(in->ir, NULL), g_bytes_get_size(in->ir));
    LLVMContextSetDiscardValueNames(context, is_bitcode(in->ir));
    LLVMModuleRef module = (lazy ? open_lazily : parse)(context, in, error);
    if (!module || !check_target(module, in->path, error)) return false;
    if (!options->debug_info) LLVMStripModuleDebugInfo(module);
    if (!lazy && !frontend_handles(in->path) && !verify(module, in->path, error)) return false;
    if (!result->module)
      result->module = module;
    else if (!link_in(result->module, module, in->path, error))
      return false;
  }
  LLVMContextSetDiscardValueNames(context, true);
  return true;
}
