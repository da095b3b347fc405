/* The common intrinsics: a few as instructions, the rest as calls to C. */
#include "runtime/direct/emitter.h"
#include "runtime/guest/tls.h"
#include "runtime/load/libraries.h"

#include <math.h>
#include <string.h>

enum { LONGEST_INLINE_COPY = 64, VA_LIST_BYTES = 24 };

/* Each gets its arguments zero-extended, and then their width. */
static int64_t signed_value(uint64_t n, unsigned bits) {
  return (int64_t)(n << (64 - bits)) >> (64 - bits);
}
static uint64_t absolute_value(uint64_t n, unsigned bits) {
  return signed_value(n, bits) < 0 ? -n : n;
}
static uint64_t swap_bytes(uint64_t n, unsigned bits) {
  return __builtin_bswap64(n) >> (64 - bits);
}
static uint64_t count_ones(uint64_t n) { return (uint64_t)__builtin_popcountll(n); }
static uint64_t leading_zeros(uint64_t n, unsigned bits) {
  return n ? (unsigned)__builtin_clzll(n) - (64 - bits) : bits;
}
static uint64_t trailing_zeros(uint64_t n, unsigned bits) {
  return n ? (unsigned)__builtin_ctzll(n) : bits;
}
static uint64_t unsigned_least(uint64_t a, uint64_t b) { return MIN(a, b); }
static uint64_t unsigned_most(uint64_t a, uint64_t b) { return MAX(a, b); }
static uint64_t signed_least(uint64_t a, uint64_t b, unsigned bits) {
  return signed_value(a, bits) < signed_value(b, bits) ? a : b;
}
static uint64_t signed_most(uint64_t a, uint64_t b, unsigned bits) {
  return signed_value(a, bits) > signed_value(b, bits) ? a : b;
}

static uint64_t funnel_left(uint64_t high, uint64_t low, uint64_t count, unsigned bits) {
  count &= bits - 1;
  return count ? high << count | low >> (bits - count) : high;
}

static uint64_t funnel_right(uint64_t high, uint64_t low, uint64_t count, unsigned bits) {
  count &= bits - 1;
  return count ? low >> count | high << (bits - count) : low;
}

/* The mask's bits run from the two kinds of NaN through -infinity up to +infinity. */
static uint64_t is_in_class(double x, uint64_t mask) {
  if (isnan(x)) return mask >> !issignaling(x) & 1;
  unsigned from_zero = isinf(x) ? 3 : isnormal(x) ? 2 : x != 0;
  return mask >> (signbit(x) ? 5 - from_zero : 6 + from_zero) & 1;
}

static bool is_named(const char *name, const char *base) {
  size_t length = strlen(base);
  return strncmp(name, base, length) == 0 && (name[length] == '.' || !name[length]);
}

static bool is_among(const char *name, const char *const *bases) {
  while (*bases && !is_named(name, *bases)) bases++;
  return *bases;
}

void emit_copy(emitter *e, operand from, operand to, int32_t size) {
  for (int32_t part = sizeof(uint64_t); size; part /= 2)
    for (; size >= part; size -= part, to.offset += part, from.offset += part) {
      x86_load(&e->code, RAX, (unsigned)part * 8, from);
      x86_store(&e->code, RAX, (unsigned)part * 8, to);
    }
}

static bool emit_short_copy(emitter *e, LLVMValueRef call, const char *name) {
  int64_t size = VA_LIST_BYTES;
  if (!is_named(name, "va_copy") && !(g_str_has_prefix(name, "memcpy.p0") &&
                                      value_is_constant(e, LLVMGetOperand(call, 2), &size)))
    return false;
  if (size < 0 || size > LONGEST_INLINE_COPY) return false;
  emit_copy(e, value_target(e, LLVMGetOperand(call, 1), RDX),
            value_target(e, LLVMGetOperand(call, 0), RCX), (int32_t)size);
  return true;
}

/* It must round as the function's optimised code will: once if its CPU can, and otherwise twice. */
static void emit_multiply_add(emitter *e, LLVMValueRef call) {
  const char *cpu = ir_string_attribute(e->function->value, "target-cpu");
  g_autofree char *features =
      g_strconcat(ir_string_attribute(e->function->value, "target-features"), ",", NULL);
  bool fused = strstr(features, "+fma,");
  decline_if(e, !fused && ((*cpu && strcmp(cpu, "x86-64") != 0) || strstr(features, "+fma4") ||
                           strstr(features, "+avx512")));
  unsigned bits = value_bits(e, call);
  int r = result_from(e, call, LLVMGetOperand(call, 0));
  int factor = value_read(e, LLVMGetOperand(call, 1), XMM14),
      addend = value_read(e, LLVMGetOperand(call, 2), XMM15);
  if (fused) {
    x86_fused_multiply_add(&e->code, bits, r, factor, addend);
    return;
  }
  x86(&e->code, x86_scalar(OP_FLOAT_MUL, bits), 32, r, in_register(factor));
  x86(&e->code, x86_scalar(OP_FLOAT_ADD, bits), 32, r, in_register(addend));
}

static void emit_float_intrinsic(emitter *e, LLVMValueRef call, const char *name) {
  static const char *const in_libm[] = {"floor",    "ceil", "trunc", "rint",  "nearbyint", "round",
                                        "copysign", "fma",  "sin",   "cos",   "pow",       "exp",
                                        "exp2",     "log",  "log2",  "log10", NULL};
  unsigned bits = value_bits(e, call);
  if (is_named(name, "fmuladd")) {
    emit_multiply_add(e, call);
  } else if (is_named(name, "sqrt")) {
    int r = result_from(e, call, LLVMGetOperand(call, 0));
    x86(&e->code, x86_scalar(OP_SQRT, bits), 32, r, in_register(r));
  } else if (is_named(name, "fabs")) {
    int r = result_from(e, call, LLVMGetOperand(call, 0));
    x86_move_immediate(&e->code, XMM15, bits == 64 ? INT64_MAX : INT32_MAX);
    x86(&e->code, OP_ANDPS, 32, r, in_register(XMM15));
  } else if (is_among(name, in_libm)) {
    g_autofree char *function =
        g_strdup_printf("%.*s%s", (int)strcspn(name, "."), name, bits == 32 ? "f" : "");
    emit_helper_call(e, call, LLVMGetNumArgOperands(call), libraries_find(function), 0);
  } else {
    e->unsupported = true;
  }
}

static void emit_thread_local(emitter *e, LLVMValueRef call) {
  const symbol *variable = program_symbol(e->program, LLVMGetOperand(call, 0));
  if (decline_if(e, !variable || variable->kind != SYMBOL_THREAD_LOCAL)) return;
  emit_helper_call(e, call, 0, (uintptr_t)tls_block, 0);
  value_state(e, call)->offset = (int64_t)variable->address;
}

static bool emit_by_helper(emitter *e, LLVMValueRef call, const char *name) {
  static const struct {
    const char *name;
    unsigned arguments;
    uintptr_t helper;
  } helpers[] = {
      {"memcpy", 3, (uintptr_t)memmove}, /* the same address twice is allowed */
      {"memmove", 3, (uintptr_t)memmove},     {"memset", 3, (uintptr_t)memset},
      {"abs", 1, (uintptr_t)absolute_value},  {"bswap", 1, (uintptr_t)swap_bytes},
      {"ctpop", 1, (uintptr_t)count_ones},    {"ctlz", 1, (uintptr_t)leading_zeros},
      {"cttz", 1, (uintptr_t)trailing_zeros}, {"umin", 2, (uintptr_t)unsigned_least},
      {"umax", 2, (uintptr_t)unsigned_most},  {"smin", 2, (uintptr_t)signed_least},
      {"smax", 2, (uintptr_t)signed_most},    {"fshl", 3, (uintptr_t)funnel_left},
      {"fshr", 3, (uintptr_t)funnel_right},   {"is.fpclass.f64", 2, (uintptr_t)is_in_class}};
  for (size_t i = 0; i < G_N_ELEMENTS(helpers); i++)
    if (is_named(name, helpers[i].name) && !strstr(name, ".element.")) {
      emit_helper_call(e, call, helpers[i].arguments, helpers[i].helper,
                       value_bits(e, LLVMGetOperand(call, 0)));
      return true;
    }
  return false;
}

void emit_intrinsic(emitter *e, LLVMValueRef call) {
  static const char *const hints[] = {
      "lifetime", "assume", "prefetch", "va_end", "experimental.noalias.scope.decl", NULL};
  const char *name = ir_intrinsic(call);
  if (is_among(name, hints) || emit_short_copy(e, call, name) || decline_if(e, is_vector(call)))
    return;
  if (is_named(name, "expect"))
    result_from(e, call, LLVMGetOperand(call, 0));
  else if (is_named(name, "threadlocal.address"))
    emit_thread_local(e, call);
  else if (is_named(name, "va_start"))
    emit_va_start(e, call);
  else if (is_named(name, "stacksave"))
    x86_move(&e->code, result_fresh(e, call), RSP);
  else if (is_named(name, "stackrestore"))
    x86_move(&e->code, RSP, value_read(e, LLVMGetOperand(call, 0), RAX));
  else if (is_named(name, "trap"))
    x86_raw(&e->code, TRAP, 2);
  else if (is_float(call))
    emit_float_intrinsic(e, call, name);
  else if (!emit_by_helper(e, call, name))
    e->unsupported = true;
}
