/* x86.h: encodes x86-64 instructions into a buffer whose final address is already known. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
  RAX,
  RCX,
  RDX,
  RBX,
  RSP,
  RBP,
  RSI,
  RDI,
  R8,
  R9,
  R10,
  R11,
  XMM0 = 16,
  XMM14 = 30,
  XMM15 = 31,
  REGISTER_COUNT,
  NO_REGISTER = -1
};

typedef enum {
  IF_OVERFLOW,
  IF_BELOW = 2,
  IF_NOT_BELOW,
  IF_EQUAL,
  IF_NOT_EQUAL,
  IF_NOT_ABOVE,
  IF_ABOVE,
  IF_PARITY = 10,
  IF_NO_PARITY,
  IF_LESS,
  IF_NOT_LESS,
  IF_NOT_GREATER,
  IF_GREATER
} condition_code;

/* The digit that these have in the opcodes of their family. */
typedef enum {
  ALU_ADD = 0,
  ALU_OR = 1,
  ALU_AND = 4,
  ALU_SUB = 5,
  ALU_XOR = 6,
  ALU_CMP = 7
} alu_operation;

/* Opcodes as in the manuals, first byte highest; a prefix goes in the fourth byte. */
enum {
  OP_MOVSXD = 0x63,
  OP_IMUL_IMMEDIATE = 0x69,
  OP_TEST_BYTE = 0x84,
  OP_STORE_BYTE = 0x88,
  OP_STORE = 0x89,
  OP_LOAD = 0x8b,
  OP_LEA = 0x8d,
  OP_SHIFT_IMMEDIATE = 0xc1,
  OP_STORE_IMMEDIATE_BYTE = 0xc6,
  OP_STORE_IMMEDIATE = 0xc7,
  OP_SHIFT = 0xd3,
  OP_DIVIDE = 0xf7,
  OP_GROUP_5 = 0xff,
  OP_MOVUPS_LOAD = 0x0f10,
  OP_MOVUPS_STORE = 0x0f11,
  OP_MOVAPS = 0x0f28,
  OP_INT_TO_FLOAT = 0x0f2a,
  OP_FLOAT_TO_INT = 0x0f2c,
  OP_UCOMIS = 0x0f2e,
  OP_CMOV = 0x0f40,
  OP_SQRT = 0x0f51,
  OP_ANDPS = 0x0f54,
  OP_XORPS = 0x0f57,
  OP_FLOAT_ADD = 0x0f58,
  OP_FLOAT_MUL = 0x0f59,
  OP_FLOAT_RESIZE = 0x0f5a,
  OP_FLOAT_SUB = 0x0f5c,
  OP_FLOAT_DIV = 0x0f5e,
  OP_SET = 0x0f90,
  OP_IMUL = 0x0faf,
  OP_MOVZX_BYTE = 0x0fb6,
  OP_MOVZX_WORD = 0x0fb7,
  OP_MOVSX_BYTE = 0x0fbe,
  OP_MOVSX_WORD = 0x0fbf,
  OP_TO_XMM = 0x66000f6e,
  OP_FROM_XMM = 0x66000f7e,
};
/* Whole instructions for x86_raw, first byte lowest. */
enum { LEAVE = 0xc9, RETURN = 0xc3, TRAP = 0x0b0f };
enum {
  DIGIT_INC = 0,
  DIGIT_CALL = 2,
  DIGIT_JUMP = 4,
  DIGIT_SHL = 4,
  DIGIT_SHR = 5,
  DIGIT_SAR = 7,
  DIGIT_DIV = 6,
  DIGIT_IDIV = 7
};

/* A register, or memory at base + (index << scale) + offset. */
typedef struct {
  bool is_memory;
  int base, index;
  unsigned scale;
  int32_t offset;
} operand;

static inline operand in_register(int r) { return (operand){false, r, NO_REGISTER, 0, 0}; }
static inline operand memory_at(int base, int32_t offset) {
  return (operand){true, base, NO_REGISTER, 0, offset};
}
static inline operand absolute(const void *near) {
  return memory_at(NO_REGISTER, (int32_t)(uintptr_t)near);
}
static inline bool fits_32_bits(int64_t value) { return value == (int32_t)value; }

typedef struct {
  uintptr_t address;
  uint8_t *bytes;
  size_t size, capacity;
} assembler;

/* The lowest `size` bytes of the value. */
void x86_raw(assembler *a, uint64_t value, unsigned size);

/* `bits` is the operand size: 8, 16, 32 or 64. `r` is a register or an opcode's digit. */
void x86(assembler *a, uint32_t opcode, unsigned bits, int r, operand other);

/* The scalar form of an SSE opcode, for floats of that many bits. */
static inline uint32_t x86_scalar(uint32_t opcode, unsigned bits) {
  return (bits == 64 ? 0xf2000000 : 0xf3000000) | opcode;
}

void x86_alu(assembler *a, alu_operation operation, unsigned bits, int r, operand other);
void x86_alu_immediate(assembler *a, alu_operation operation, unsigned bits, operand target,
                       int32_t value);
void x86_shift_immediate(assembler *a, int digit, unsigned bits, int r, unsigned count);

/* These four leave the flags alone and take either kind of register. A short integer is loaded with
 * zeros above it. */
void x86_move(assembler *a, int to, int from);
void x86_move_immediate(assembler *a, int r, int64_t value); /* to an xmm register through RAX */
void x86_load(assembler *a, int r, unsigned bits, operand from);
void x86_store(assembler *a, int r, unsigned bits, operand to);

/* From an integer of 1 to 64 bits to one of 64. */
void x86_extend(assembler *a, int to, int from, unsigned bits, bool is_signed);

/* r = r * factor + addend, rounded once. */
void x86_fused_multiply_add(assembler *a, unsigned bits, int r, int factor, int addend);

/* A jump, a conditional one or a call, to be aimed later: returns the place to aim. */
enum { ALWAYS = -1, AS_CALL = -2 };
size_t x86_branch(assembler *a, int condition);
void x86_aim(assembler *a, size_t place, uintptr_t target);

static inline uintptr_t x86_here(const assembler *a) { return a->address + a->size; }
