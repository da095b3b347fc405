#include "runtime/load/sources.h"

#include "passes/llvm_errors.h"
#include "runtime/crash_guard.h"
#include "runtime/load/compile_commands.h"
#include "runtime/load/linked_cache.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

/* As make would, with CFLAGS or CXXFLAGS. */
static char **source_flags_new(const char *path, char **given) {
  bool is_c = g_str_has_suffix(path, ".c") || g_str_has_suffix(path, ".i");
  const char *inherited = g_getenv(is_c ? "CFLAGS" : "CXXFLAGS");
  g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
  g_auto(GStrv) words = NULL;
  if (inherited && g_shell_parse_argv(inherited, NULL, &words, NULL))
    compile_commands_add_flags(words, flags);
  g_strv_builder_addv(flags, (const char **)given);
  return g_strv_builder_end(flags);
}

/* Takes the descriptor. A pipe or a device has no size to check beforehand. */
static GBytes *read_bounded(int file, const char *name, GError **error) {
  struct stat status = {0};
  ssize_t got = file < 0 || fstat(file, &status) != 0 ? -1 : 1;
  size_t size = 0, room = (size_t)status.st_size + BUFSIZ;
  g_autofree char *data = NULL;
  while (got > 0 && MAX(size, (size_t)status.st_size) <= INPUT_SIZE_LIMIT) {
    if (size == room) room *= 2;
    data = g_realloc(data, room);
    got = read(file, data + size, MIN(room, (size_t)INPUT_SIZE_LIMIT + 1) - size);
    size += (size_t)MAX(got, 0);
  }
  if (got < 0) error_set(error, "%s: %s", name, g_strerror(errno));
  if (got > 0)
    error_set(error, "%s: larger than the limit of %d MiB", name, INPUT_SIZE_LIMIT >> 20);
  if (file >= 0) close(file);
  if (got != 0) return NULL;
  data[size] = 0; /* LLVM's parser stops at it */
  return g_bytes_new_take(g_steal_pointer(&data), size);
}

static bool starts_with(GBytes *bytes, const char *magic) {
  return g_bytes_get_size(bytes) >= strlen(magic) &&
         memcmp(g_bytes_get_data(bytes, NULL), magic, strlen(magic)) == 0;
}

static bool is_bitcode(GBytes *ir) { return starts_with(ir, "BC\xc0\xde"); }

static bool add_input(const char *name, char **flags, GPtrArray *inputs, sources *result,
                      GError **error) {
  bool piped = strcmp(name, "-") == 0;
  const char *path = piped ? "standard input" : name;
  if (!piped && access(path, R_OK) != 0) return fail(error, "%s: %s", path, g_strerror(errno));
  if (g_str_has_suffix(path, ".json")) return compile_commands_read(path, flags, inputs, error);
  g_autoptr(GBytes) bytes = NULL;
  if (!frontend_handles(path) &&
      !(bytes = read_bounded(piped ? dup(STDIN_FILENO) : open(path, O_RDONLY), path, error)))
    return false;
  if (bytes && !piped &&
      (starts_with(bytes, ELFMAG) || starts_with(bytes, "!<arch>") ||
       starts_with(bytes, "!<thin>") || g_str_has_suffix(path, ".s") ||
       g_str_has_suffix(path, ".S"))) {
    const Elf64_Ehdr *header = g_bytes_get_data(bytes, NULL);
    bool shared = g_bytes_get_size(bytes) >= sizeof *header && starts_with(bytes, ELFMAG) &&
                  header->e_type != ET_REL;
    g_ptr_array_add(shared ? result->libraries : result->objects,
                    g_canonicalize_filename(path, NULL));
    return true;
  }
  input *in = g_new(input, 1);
  *in = (input){g_strdup(path), NULL, source_flags_new(path, flags), g_steal_pointer(&bytes)};
  g_ptr_array_add(inputs, in);
  return true;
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
  size_t mark = starts_with(in->ir, "\xef\xbb\xbf") ? 3 : 0;
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRange(data + mark, size - mark, in->path, false);
  LLVMModuleRef module = NULL;
  char *message = NULL;
  if (LLVMParseIRInContext2(context, buffer, &module, &message)) llvm_take_message(message, error);
  LLVMDisposeMemoryBuffer(buffer);
  return module;
}

/* Before LLVM 19, debug info was calls, which a lazy reader leaves half stripped. */
static bool has_debug_calls(LLVMModuleRef module) {
  return LLVMGetNamedFunction(module, "llvm.dbg.declare") ||
         LLVMGetNamedFunction(module, "llvm.dbg.value") ||
         LLVMGetNamedFunction(module, "llvm.dbg.label");
}

/* Before LLVM 19, C++ had this mere hint in a place where the parser no longer takes it. */
static bool blank_old_hints(GBytes *text) {
  static const char hint[] = ", inrange i32 ", blank[] = ",         i32 ";
  char *found = strstr((char *)g_bytes_get_data(text, NULL), hint);
  for (char *at = found; at; at = strstr(at, hint)) memcpy(at, blank, sizeof blank - 1);
  return found;
}

static LLVMModuleRef open_module(LLVMContextRef context, const input *in, bool *lazy,
                                 GError **error) {
  LLVMContextSetDiscardValueNames(context, is_bitcode(in->ir));
  if (*lazy) {
    LLVMModuleRef module = open_lazily(context, in, error);
    if (!module || !has_debug_calls(module)) return module;
    LLVMDisposeModule(module);
    *lazy = false;
  }
  LLVMModuleRef module = parse(context, in, error);
  if (module || is_bitcode(in->ir) || !blank_old_hints(in->ir)) return module;
  g_clear_error(error);
  return parse(context, in, error);
}

static bool check_target(LLVMModuleRef module, const char *path, GError **error) {
  const char *triple = LLVMGetTarget(module);
  if (*triple && (!g_str_has_prefix(triple, "x86_64-") || !strstr(triple, "-linux") ||
                  g_str_has_suffix(triple, "x32")))
    return fail(error, "%s: made for %s, but jitune runs x86_64 Linux programs", path, triple);
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
  if (LLVMByteOrder(layout) == LLVMLittleEndian && LLVMPointerSize(layout) == sizeof(void *))
    return true;
  return fail(error, "%s: its data layout is not that of x86_64", path);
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

static bool link_inputs(sources *result, const GPtrArray *inputs, const source_options *options,
                        LLVMContextRef context, bool lazy, GError **error) {
  for (unsigned i = 0; i < inputs->len; i++) {
    const input *in = inputs->pdata[i];
    crash_guard_blame(g_intern_string(in->path), NULL);
    LLVMModuleRef module = open_module(context, in, &lazy, error);
    if (!module || !check_target(module, in->path, error)) return false;
    if (!options->debug_info) LLVMStripModuleDebugInfo(module);
    if (!lazy && !frontend_handles(in->path) && !verify(module, in->path, error)) return false;
    if (!result->module)
      result->module = module;
    else if (!link_in(result->module, module, in->path, error))
      return false;
  }
  result->verified = !lazy;
  return true;
}

/* Less IR than this is parsed and linked in about the time that a cache entry takes. */
enum { SMALLEST_CACHED = 64 << 10 };

bool sources_load(sources *result, const job *j, const source_options *options, GError **error) {
  g_auto(GStrv) flags = flags_new(j, options);
  g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(input_free);
  *result = (sources){.key = cache_key_start(),
                      .libraries = g_ptr_array_new_with_free_func(g_free),
                      .objects = g_ptr_array_new_with_free_func(g_free)};
  for (char **file = j->files; *file; file++)
    if (!add_input(*file, flags, inputs, result, error)) return false;
  if (!inputs->len)
    return fail(error, "%s: is machine code; jitune needs main as IR or source", j->files[0]);
  if (!frontend_compile(inputs, options->cache_folder, error)) return false;

  size_t size = 0;
  for (unsigned i = 0; i < inputs->len; i++) {
    GBytes *ir = ((input *)inputs->pdata[i])->ir;
    cache_key_add(&result->key, g_bytes_get_data(ir, NULL), g_bytes_get_size(ir));
    size += g_bytes_get_size(ir);
  }
  bool lazy = inputs->len == 1 && is_bitcode(((input *)inputs->pdata[0])->ir);
  const char *folder =
      !lazy && size >= SMALLEST_CACHED && !options->debug_info ? options->cache_folder : NULL;
  LLVMContextRef context = LLVMContextCreate();
  if (folder) result->module = linked_cache_load(folder, &result->key, context);
  if (!result->module) {
    if (!link_inputs(result, inputs, options, context, lazy, error)) return false;
    if (folder) linked_cache_store(folder, &result->key, result->module);
  }
  LLVMContextSetDiscardValueNames(context, true);
  return true;
}

void sources_read_body(LLVMPassManagerRef reader, LLVMValueRef function) {
  LLVMRunFunctionPassManager(reader, function);
  if (LLVMVerifyFunction(function, LLVMReturnStatusAction))
    crash_guard_trip("invalid IR; `opt -passes=verify` says why");
}
