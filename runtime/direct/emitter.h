/* emitter.h: the state of one direct compilation. A value lives in a register only within its
 * block; one that other blocks use is stored as soon as it is made. The bits above an integer's
 * width are arbitrary, but an i1 is a byte of 0 or 1. RAX, RCX, RDX, XMM14 and XMM15 are scratch,
 * and no register that a callee must save is used. An instruction gets its result's register first,
 * and only then reads its operands. */
#pragma once

#include "runtime/channel.h"
#include "runtime/direct/x86.h"
#include "runtime/extract/shape.h"
#include "runtime/guest/cycles.h"

/* The value is `base` + `offset` if `known`, and otherwise in its slot. */
typedef struct {
  bool known, stored, is_float;
  int base; /* a register that it owns, RBP, or NO_REGISTER for a constant */
  int64_t offset;
  int32_t slot;          /* from RBP; 0 for none yet */
  int32_t incoming_slot; /* where a phi's predecessors leave it */
  unsigned uses_left;    /* in this block */
} value;

enum { GENERAL_ARGUMENTS = 6, FLOAT_ARGUMENTS = 8, FIRST_STACK_ARGUMENT = 16 };
extern const int argument_registers[GENERAL_ARGUMENTS];

typedef struct {
  unsigned general, floats;
  int32_t stack_size;
} argument_cursor;

/* Where the stack grows at run time, this much stays free at its top for the arguments of calls. */
enum { GROWING_STACK_ARGUMENTS = 128 };

typedef struct {
  program *program;
  symbol *function;
  const shape *shape;
  uint32_t *counters; /* NULL without probes */
  cycle_account *cycles;
  assembler code;
  bool unsupported;
  bool released; /* the instruction in hand has let go of its operands */
  struct {
    unsigned sign_extends, returns_structure, by_value, unusual[2];
  } kinds; /* of the attributes that change how a value is passed */
  GHashTable *by_ref;
  value *next_value;
  value *owners[REGISTER_COUNT];
  int32_t frame_size, stack_arguments_size;
  GArray *spare_slots, *block_slots; /* of int32_t: for values that stay in one block */
  int32_t result_address_slot;       /* the sret argument, which the function returns */
  argument_cursor named;             /* the function's own arguments */
  int32_t saved_arguments;           /* a variadic function's argument registers */
  bool stack_grows;
  unsigned block, indirect_sites;
  uintptr_t *block_addresses;
  GArray *jumps;  /* of jump */
  GArray *tables; /* of jump_table */
} emitter;

enum { STACK_ALIGNMENT = 16 };

/* Returns whether the function has been declined, now or earlier. */
static inline bool decline_if(emitter *e, bool condition) {
  e->unsupported |= condition;
  return e->unsupported;
}

/* 1, 8, 16, 32 or 64 for a scalar that a register holds; any other type is unsupported. */
unsigned type_bits(emitter *e, LLVMTypeRef type);
static inline unsigned value_bits(emitter *e, LLVMValueRef v) {
  return type_bits(e, LLVMTypeOf(v));
}

/* Whether it goes in an xmm register. Two floats in a vector do, but can only be moved about. */
bool type_is_float(LLVMTypeRef type);
static inline bool is_float(LLVMValueRef v) { return type_is_float(LLVMTypeOf(v)); }
static inline bool is_vector(LLVMValueRef v) {
  return LLVMGetTypeKind(LLVMTypeOf(v)) == LLVMVectorTypeKind;
}

int32_t frame_allocate(emitter *e, uint64_t size, unsigned alignment);

/* Of an argument or an instruction. */
value *value_state(emitter *e, LLVMValueRef v);

/* The slot of a value that other blocks use. */
int32_t value_slot(emitter *e, LLVMValueRef v);
int32_t value_incoming_slot(emitter *e, LLVMValueRef phi);

/* Whether the value is a constant; `number` then has its bits, sign-extended. */
bool value_is_constant(emitter *e, LLVMValueRef v, int64_t *number);

/* A register that holds the value: its own, or else `scratch`. */
int value_read(emitter *e, LLVMValueRef v, int scratch);
void value_read_into(emitter *e, LLVMValueRef v, int r);

/* The memory that a pointer points to. */
operand value_target(emitter *e, LLVMValueRef pointer, int scratch);

/* A register for the instruction's result: empty, or holding `first`, or the one given. */
int result_fresh(emitter *e, LLVMValueRef instruction);
int result_from(emitter *e, LLVMValueRef instruction, LLVMValueRef first);
void result_in(emitter *e, LLVMValueRef instruction, int r);

/* The result is `first` plus a constant, which costs no instruction until it is read. */
void result_offset(emitter *e, LLVMValueRef instruction, LLVMValueRef first, int64_t offset);
void result_constant(emitter *e, LLVMValueRef instruction, int64_t number);

void operands_release(emitter *e, LLVMValueRef instruction);

/* Counts the uses of a value that has just been made, and stores it if other blocks need it. */
void result_finish(emitter *e, LLVMValueRef v, LLVMBasicBlockRef block);

/* Frees the register, keeping its value in a slot, unless that is `except`. */
void register_spill(emitter *e, int r, LLVMValueRef except);
void registers_spill(emitter *e);
void block_finish(emitter *e);

/* Everything but calls, phis and terminators. */
void emit_operation(emitter *e, LLVMValueRef instruction);

/* Sets the flags by an icmp, and returns the condition under which it is true. */
condition_code emit_comparison(emitter *e, LLVMValueRef comparison);

void emit_arguments(emitter *e);

/* Returns whether it was a tail call, which ends the block. */
bool emit_call(emitter *e, LLVMValueRef call);

/* Calls a C function with the call's first arguments, integers zero-extended, and then `extra`. */
void emit_helper_call(emitter *e, LLVMValueRef instruction, unsigned arguments, uintptr_t helper,
                      uint32_t extra);

void emit_intrinsic(emitter *e, LLVMValueRef call);

/* Through RAX. */
void emit_copy(emitter *e, operand from, operand to, int32_t size);

void emit_argument_spill(emitter *e);
void emit_va_start(emitter *e, LLVMValueRef call);
void emit_alloca(emitter *e, LLVMValueRef instruction);

bool is_pair(LLVMValueRef v);
void pair_take_result(emitter *e, LLVMValueRef call);
void pair_give_result(emitter *e, LLVMValueRef pair);

/* False if the instruction is none that moves or takes apart a pair. */
bool emit_pair_operation(emitter *e, LLVMValueRef instruction);

/* Returns what is in RAX or XMM0. */
void emit_return(emitter *e);

typedef struct {
  size_t place;
  unsigned block;
} jump;

/* Holds block ordinals until the blocks have addresses. */
typedef struct {
  uintptr_t *entries;
  size_t count;
} jump_table;

void emit_jump(emitter *e, int condition, unsigned block);

/* `comparison` is the icmp that decides a branch, if it has been left for it. */
void emit_terminator(emitter *e, LLVMValueRef terminator, LLVMValueRef comparison);

/* These emit nothing unless cycles are charged. */
void emit_charge(emitter *e, bool running);
void emit_charge_in_loop(emitter *e, const uint32_t *trips);
