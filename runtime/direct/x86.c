#include "runtime/direct/x86.h"

#include <string.h>

enum { REX = 0x40, REX_WIDE = 8, SIB_FOLLOWS = 4, NO_INDEX = 4, NO_BASE = 5 };

void x86_raw(assembler *a, uint64_t value, unsigned size) {
  if (a->size + sizeof value > a->capacity)
    a->bytes = g_realloc(a->bytes, a->capacity = 2 * a->capacity + 4096);
  memcpy(a->bytes + a->size, &value, sizeof value);
  a->size += size;
}

static unsigned low_bits(int r) { return (unsigned)r & 7; }
static unsigned high_bit(int r) { return r == NO_REGISTER ? 0 : (unsigned)r >> 3 & 1; }

static void encode_operands(assembler *a, int r, operand other) {
  unsigned field = low_bits(r) << 3;
  if (!other.is_memory) {
    x86_raw(a, 0xc0 | field | low_bits(other.base), 1);
    return;
  }
  unsigned offset_size = other.offset == (int8_t)other.offset && other.base != NO_REGISTER ? 1 : 4;
  if (other.offset == 0 && other.base != NO_REGISTER && low_bits(other.base) != RBP)
    offset_size = 0;
  unsigned mode = other.base == NO_REGISTER ? 0 : offset_size == 4 ? 0x80 : offset_size << 6;
  if (other.base == NO_REGISTER || other.index != NO_REGISTER || low_bits(other.base) == RSP) {
    unsigned index = other.index == NO_REGISTER ? NO_INDEX : low_bits(other.index);
    unsigned base = other.base == NO_REGISTER ? NO_BASE : low_bits(other.base);
    x86_raw(a, (mode | field | SIB_FOLLOWS) | (other.scale << 6 | index << 3 | base) << 8, 2);
  } else {
    x86_raw(a, mode | field | low_bits(other.base), 1);
  }
  x86_raw(a, (uint32_t)other.offset, offset_size);
}

void x86(assembler *a, uint32_t opcode, unsigned bits, int r, operand other) {
  if (bits == 16) x86_raw(a, 0x66, 1);
  if (opcode >> 24) x86_raw(a, opcode >> 24, 1);
  unsigned rex = (bits == 64 ? REX_WIDE : 0) | high_bit(r) << 2 | high_bit(other.index) << 1 |
                 high_bit(other.base);
  if (rex || bits == 8) x86_raw(a, REX | rex, 1); /* without it, SIL and DIL would be DH and BH */
  if (opcode & 0xff00) x86_raw(a, opcode >> 8, 1);
  x86_raw(a, opcode, 1);
  encode_operands(a, r, other);
}

void x86_alu(assembler *a, alu_operation operation, unsigned bits, int r, operand other) {
  x86(a, (uint32_t)operation << 3 | (bits == 8 ? 2 : 3), bits, r, other);
}

void x86_alu_immediate(assembler *a, alu_operation operation, unsigned bits, operand target,
                       int32_t value) {
  bool short_form = bits == 8 || value == (int8_t)value;
  x86(a, bits == 8 ? 0x80 : short_form ? 0x83 : 0x81, bits, (int)operation, target);
  x86_raw(a, (uint32_t)value, short_form ? 1 : MIN(bits / 8, 4));
}

void x86_shift_immediate(assembler *a, int digit, unsigned bits, int r, unsigned count) {
  x86(a, OP_SHIFT_IMMEDIATE, bits, digit, in_register(r));
  x86_raw(a, count, 1);
}

void x86_move(assembler *a, int to, int from) {
  if (to == from) return;
  if (to >= XMM0)
    x86(a, from >= XMM0 ? OP_MOVAPS : OP_TO_XMM, from >= XMM0 ? 32 : 64, to, in_register(from));
  else
    x86(a, from >= XMM0 ? OP_FROM_XMM : OP_STORE, 64, from, in_register(to));
}

void x86_move_immediate(assembler *a, int r, int64_t value) {
  if (r >= XMM0) {
    x86_move_immediate(a, RAX, value);
    x86_move(a, r, RAX);
    return;
  }
  bool wide = value != (uint32_t)value;
  if (wide || high_bit(r)) x86_raw(a, REX | (wide ? REX_WIDE : 0) | high_bit(r), 1);
  x86_raw(a, 0xb8 | low_bits(r), 1);
  x86_raw(a, (uint64_t)value, wide ? 8 : 4);
}

void x86_load(assembler *a, int r, unsigned bits, operand from) {
  if (r >= XMM0)
    x86(a, x86_scalar(OP_MOVUPS_LOAD, bits), 32, r, from);
  else if (bits <= 8)
    x86(a, OP_MOVZX_BYTE, from.is_memory ? 32 : 8, r, from);
  else
    x86(a, bits == 16 ? OP_MOVZX_WORD : OP_LOAD, MAX(bits, 32), r, from);
}

void x86_store(assembler *a, int r, unsigned bits, operand to) {
  if (r >= XMM0)
    x86(a, x86_scalar(OP_MOVUPS_STORE, bits), 32, r, to);
  else
    x86(a, bits <= 8 ? OP_STORE_BYTE : OP_STORE, MAX(bits, 8), r, to);
}

void x86_extend(assembler *a, int to, int from, unsigned bits, bool is_signed) {
  enum { DIGIT_NEGATE = 3 };
  if (bits == 64) {
    x86_move(a, to, from);
  } else if (is_signed && bits > 1) {
    x86(a,
        bits == 8    ? OP_MOVSX_BYTE
        : bits == 16 ? OP_MOVSX_WORD
                     : OP_MOVSXD,
        64, to, in_register(from));
  } else {
    x86_load(a, to, bits, in_register(from));
    if (is_signed) x86(a, OP_DIVIDE, 64, DIGIT_NEGATE, in_register(to));
  }
}

void x86_fused_multiply_add(assembler *a, unsigned bits, int r, int factor, int addend) {
  x86_raw(a, 0xc4, 1); /* vfmadd213ss or sd, whose prefix holds registers inverted */
  x86_raw(a, (high_bit(r) << 7 | high_bit(addend) << 5) ^ 0xe2, 1);
  x86_raw(a, (bits == 64 ? 0x80 : 0) | (~(unsigned)factor & 15) << 3 | 1, 1);
  x86_raw(a, 0xa9, 1);
  encode_operands(a, r, in_register(addend));
}

size_t x86_branch(assembler *a, int condition) {
  if (condition < 0)
    x86_raw(a, condition == ALWAYS ? 0xe9 : 0xe8, 1);
  else
    x86_raw(a, 0x0f | (0x80 | (unsigned)condition) << 8, 2);
  x86_raw(a, 0, sizeof(int32_t));
  return a->size;
}

void x86_aim(assembler *a, size_t place, uintptr_t target) {
  int32_t distance = (int32_t)(target - (a->address + place));
  memcpy(a->bytes + place - sizeof distance, &distance, sizeof distance);
}
