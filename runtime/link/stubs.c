#include "runtime/link/stubs.h"

#include "runtime/guest/calls.h"
#include "runtime/load/constants.h"

#include <assert.h>
#include <string.h>

enum { OPCODE_JUMP = 0xe9, OPCODE_PUSH = 0x68, OPCODE_TRAP = 0xcc };

/* As first written, the jump goes nowhere but on to the push. */
typedef struct __attribute__((packed)) {
  uint8_t jump;
  int32_t to_code;
  uint8_t push;
  uint32_t function;
  uint8_t jump_again;
  int32_t to_resolver;
  uint8_t padding;
} stub;
static_assert(sizeof(stub) == STUB_SIZE, "stubs are placed before they are written");

struct stubs {
  program *program;
  GArray **shortcuts; /* by callee: addresses of the displacements that follow its stub */
};

static uintptr_t jump_field(const stubs *s, uint32_t function) {
  return s->program->symbols[function].address + offsetof(stub, to_code);
}

static void aim(uintptr_t field, uintptr_t target) {
  /* One instruction, so that the store cannot be split. */
  int32_t displacement = (int32_t)(target - (field + sizeof displacement));
  __asm__ volatile("movl %1, (%0)" : : "r"(field), "r"(displacement) : "memory");
}

static uintptr_t aim_of(uintptr_t field) {
  int32_t displacement = 0;
  memcpy(&displacement, (const void *)field, sizeof displacement);
  return field + sizeof displacement + (uintptr_t)(intptr_t)displacement;
}

/* jmp *slot, for a slot below 2 GB. */
static void write_jump_through(uintptr_t address, const uintptr_t *slot) {
  memcpy((void *)address, (const uint8_t[]){0xff, 0x24, 0x25}, 3);
  memcpy((void *)(address + 3), &(uint32_t){(uint32_t)(uintptr_t)slot}, sizeof(uint32_t));
}

stubs *stubs_new(program *p, guest_image *image) {
  uintptr_t *resolver_slot = arena_allocate(&p->space.tables, sizeof(uintptr_t), sizeof(uintptr_t));
  uintptr_t resolver = (uintptr_t)arena_allocate(&p->space.code, STUB_SIZE, STUB_SIZE);
  *resolver_slot = (uintptr_t)guest_resolver;
  write_jump_through(resolver, resolver_slot);
  image->ifuncs = g_array_new(FALSE, FALSE, sizeof(ifunc_binding));
  for (uint32_t i = 0; i < p->symbol_count; i++) {
    const symbol *s = &p->symbols[i];
    if (s->kind == SYMBOL_FUNCTION) {
      *(stub *)s->address = (stub){OPCODE_JUMP, 0, OPCODE_PUSH, i, OPCODE_JUMP, 0, OPCODE_TRAP};
      aim(s->address + offsetof(stub, to_resolver), resolver);
    } else if (s->kind == SYMBOL_IFUNC) {
      ifunc_binding binding = {
          constant_value(p, LLVMGetGlobalIFuncResolver(s->value)),
          arena_allocate(&p->space.tables, sizeof(uintptr_t), sizeof(uintptr_t))};
      write_jump_through(s->address, binding.slot);
      g_array_append_val(image->ifuncs, binding);
    }
  }
  stubs *result = g_new(stubs, 1);
  *result = (stubs){p, g_new0(GArray *, p->function_count)};
  return result;
}

void stubs_point(stubs *s, uint32_t function, uintptr_t code) {
  uintptr_t field = jump_field(s, function), target = code ? code : field + sizeof(int32_t);
  aim(field, target);
  const GArray *shortcuts = s->shortcuts[function];
  for (unsigned i = 0; shortcuts && i < shortcuts->len; i++)
    aim(g_array_index(shortcuts, uint32_t, i), target);
}

void stubs_shortcut(stubs *s, const GArray *calls) {
  for (unsigned i = 0; i < calls->len; i++) {
    const call_reference *call = &g_array_index(calls, call_reference, i);
    /* Running code may only be changed within one aligned word. Other calls keep to the stub. */
    if (call->address % sizeof(uint64_t) > sizeof(int32_t)) {
      aim(call->address, s->program->symbols[call->callee].address);
      continue;
    }
    aim(call->address, aim_of(jump_field(s, call->callee)));
    if (!s->shortcuts[call->callee])
      s->shortcuts[call->callee] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_val(s->shortcuts[call->callee], call->address);
  }
}

void stubs_forget(stubs *s, const GArray *calls) {
  for (unsigned i = 0; i < calls->len; i++) {
    const call_reference *call = &g_array_index(calls, call_reference, i);
    GArray *shortcuts = s->shortcuts[call->callee];
    for (unsigned k = shortcuts ? shortcuts->len : 0; k-- > 0;)
      if (g_array_index(shortcuts, uint32_t, k) == call->address) {
        g_array_remove_index_fast(shortcuts, k);
        break;
      }
  }
}
