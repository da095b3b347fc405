/* Where values are: registers, slots, and constants that cost nothing until they are read. */
#include "runtime/direct/emitter.h"
#include "runtime/load/constants.h"

#include <assert.h>
#include <string.h>

enum { LARGEST_FRAME = 1 << 30 };

unsigned type_bits(emitter *e, LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind: {
    unsigned bits = LLVMGetIntTypeWidth(type);
    if (bits == 32 || bits == 64 || bits == 8 || bits == 16 || bits == 1) return bits;
    break;
  }
  case LLVMPointerTypeKind:
    if (LLVMGetPointerAddressSpace(type) == 0) return 64;
    break;
  case LLVMFloatTypeKind: return 32;
  case LLVMDoubleTypeKind: return 64;
  case LLVMVectorTypeKind:
    if (LLVMGetVectorSize(type) == 2 &&
        LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMFloatTypeKind)
      return 64;
    break;
  default: break;
  }
  e->unsupported = true;
  return 64;
}

bool type_is_float(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind || kind == LLVMVectorTypeKind;
}

int32_t frame_allocate(emitter *e, uint64_t size, unsigned alignment) {
  if (alignment > STACK_ALIGNMENT || size > (uint64_t)(LARGEST_FRAME - e->frame_size))
    e->unsupported = true;
  else
    e->frame_size = (int32_t)align_up((uintptr_t)e->frame_size + MAX(size, 1), alignment);
  return -e->frame_size;
}

value *value_state(emitter *e, LLVMValueRef v) {
  value *state = g_hash_table_lookup(e->by_ref, v);
  if (state) return state;
  state = e->next_value++;
  *state = (value){.base = NO_REGISTER, .is_float = is_float(v)};
  g_hash_table_insert(e->by_ref, v, state);
  return state;
}

static int32_t lasting_slot(emitter *e, int32_t *slot) {
  return *slot ? *slot : (*slot = frame_allocate(e, sizeof(uint64_t), sizeof(uint64_t)));
}

int32_t value_slot(emitter *e, LLVMValueRef v) { return lasting_slot(e, &value_state(e, v)->slot); }
int32_t value_incoming_slot(emitter *e, LLVMValueRef phi) {
  return lasting_slot(e, &value_state(e, phi)->incoming_slot);
}

static bool is_thread_local(LLVMValueRef constant) {
  if (LLVMIsAGlobalValue(constant)) return LLVMIsThreadLocal(constant);
  for (int i = 0; LLVMIsAConstantExpr(constant) && i < LLVMGetNumOperands(constant); i++)
    if (is_thread_local(LLVMGetOperand(constant, (unsigned)i))) return true;
  return false;
}

static int64_t constant_bits(emitter *e, LLVMValueRef constant) {
  unsigned bits = value_bits(e, constant);
  if (decline_if(e, is_thread_local(constant) || is_vector(constant))) return 0;
  if (LLVMIsAConstantFP(constant))
    constant = LLVMConstBitCast(constant, LLVMIntTypeInContext(e->program->context, bits));
  uint64_t number = constant_value(e->program, constant);
  return bits == 1 ? (int64_t)(number & 1) : (int64_t)(number << (64 - bits)) >> (64 - bits);
}

/* For a constant, the state is made in `temporary`. */
static value *find(emitter *e, LLVMValueRef v, value *temporary) {
  if (!LLVMIsConstant(v)) return value_state(e, v);
  *temporary = (value){.known = true, .base = NO_REGISTER, .offset = constant_bits(e, v)};
  return temporary;
}

bool value_is_constant(emitter *e, LLVMValueRef v, int64_t *number) {
  if (!LLVMIsConstant(v)) return false;
  *number = constant_bits(e, v);
  return true;
}

static bool owns_register(const value *v) { return v->known && v->base > RBP; }

static void copy_into(emitter *e, value *v, int r) {
  if (!v->known)
    x86_load(&e->code, r, 64, memory_at(RBP, lasting_slot(e, &v->slot)));
  else if (v->base == NO_REGISTER)
    x86_move_immediate(&e->code, r, v->offset);
  else if (v->offset)
    x86(&e->code, OP_LEA, 64, r, memory_at(v->base, (int32_t)v->offset));
  else
    x86_move(&e->code, r, v->base);
  if (v->known && v->base == r) v->offset = 0;
}

void value_read_into(emitter *e, LLVMValueRef v, int r) {
  value temporary;
  copy_into(e, find(e, v, &temporary), r);
}

int value_read(emitter *e, LLVMValueRef v, int scratch) {
  value temporary, *state = find(e, v, &temporary);
  int r = owns_register(state) && !state->offset ? state->base : scratch;
  copy_into(e, state, r);
  return r;
}

operand value_target(emitter *e, LLVMValueRef pointer, int scratch) {
  value temporary, *state = find(e, pointer, &temporary);
  value_bits(e, pointer);
  if (state->known && fits_32_bits(state->offset))
    return memory_at(state->base, (int32_t)state->offset);
  copy_into(e, state, scratch);
  return memory_at(scratch, 0);
}

static int32_t block_slot(emitter *e) {
  int32_t slot = 0;
  if (e->spare_slots->len) {
    slot = g_array_index(e->spare_slots, int32_t, e->spare_slots->len - 1);
    g_array_set_size(e->spare_slots, e->spare_slots->len - 1);
  }
  lasting_slot(e, &slot);
  g_array_append_val(e->block_slots, slot);
  return slot;
}

static void forget(emitter *e, value *v) {
  if (owns_register(v) && e->owners[v->base] == v) e->owners[v->base] = NULL;
  v->known = false;
}

static void store(emitter *e, value *v) {
  if (v->stored) return;
  int r = owns_register(v) ? v->base : RAX;
  copy_into(e, v, r);
  x86_store(&e->code, r, 64, memory_at(RBP, v->slot ? v->slot : (v->slot = block_slot(e))));
  v->stored = true;
}

void register_spill(emitter *e, int r, LLVMValueRef except) {
  value *owner = e->owners[r];
  if (!owner || (except && owner == g_hash_table_lookup(e->by_ref, except))) return;
  store(e, owner);
  forget(e, owner);
}

void registers_spill(emitter *e) {
  for (int r = RSI; r < REGISTER_COUNT; r++) register_spill(e, r, NULL);
}

void block_finish(emitter *e) {
  for (int r = RSI; r < REGISTER_COUNT; r++)
    if (e->owners[r]) forget(e, e->owners[r]);
  g_array_append_vals(e->spare_slots, e->block_slots->data, e->block_slots->len);
  g_array_set_size(e->block_slots, 0);
}

void result_in(emitter *e, LLVMValueRef instruction, int r) {
  assert(r >= 0);
  value *result = e->owners[r] = value_state(e, instruction);
  result->known = true;
  result->base = r;
  result->offset = 0;
}

int result_fresh(emitter *e, LLVMValueRef instruction) {
  /* Those that calls need least come first. */
  static const int general[] = {R10, R11, R9, R8, RSI, RDI};
  static const int floating[] = {XMM0 + 8, XMM0 + 9, XMM0 + 10, XMM0 + 11, XMM0 + 12, XMM0 + 13};
  const int *order = is_float(instruction) ? floating : general;
  int r = order[0];
  for (size_t i = 1; e->owners[r] && i < G_N_ELEMENTS(general); i++)
    if (!e->owners[order[i]] || e->owners[order[i]] < e->owners[r])
      r = order[i]; /* else the oldest */
  register_spill(e, r, NULL);
  result_in(e, instruction, r);
  return r;
}

static bool can_hand_over(const value *v, LLVMValueRef instruction) {
  return owns_register(v) && v->uses_left == 1 && v->is_float == is_float(instruction);
}

int result_from(emitter *e, LLVMValueRef instruction, LLVMValueRef first) {
  value temporary, *source = find(e, first, &temporary);
  int r = can_hand_over(source, instruction) ? source->base : result_fresh(e, instruction);
  copy_into(e, source, r);
  result_in(e, instruction, r);
  return r;
}

void result_offset(emitter *e, LLVMValueRef instruction, LLVMValueRef first, int64_t offset) {
  value temporary, *source = find(e, first, &temporary), *result = value_state(e, instruction);
  int64_t sum = (int64_t)((uint64_t)source->offset + (uint64_t)offset);
  if (!source->known || !fits_32_bits(sum) ||
      (owns_register(source) && !can_hand_over(source, instruction))) {
    result_from(e, instruction, first);
    result->offset = offset;
    return;
  }
  if (owns_register(source)) e->owners[source->base] = result;
  result->known = true;
  result->base = source->base;
  result->offset = sum;
}

void result_constant(emitter *e, LLVMValueRef instruction, int64_t number) {
  x86_move_immediate(&e->code, result_fresh(e, instruction), number);
}

void operands_release(emitter *e, LLVMValueRef instruction) {
  for (unsigned i = 0, n = (unsigned)LLVMGetNumOperands(instruction); i < n; i++) {
    LLVMValueRef used = LLVMGetOperand(instruction, i);
    value *v = LLVMIsConstant(used) ? NULL : g_hash_table_lookup(e->by_ref, used);
    if (!v || !v->uses_left) continue;
    v->uses_left--;
    if (!v->uses_left) forget(e, v);
  }
}

void result_finish(emitter *e, LLVMValueRef v, LLVMBasicBlockRef block) {
  value *result = value_state(e, v);
  bool leaves_block = false;
  FOR_EACH_USE (use, v) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMGetInstructionParent(user) == block && !LLVMIsAPHINode(user))
      result->uses_left++;
    else
      leaves_block = true;
  }
  if (leaves_block && result->known) {
    lasting_slot(e, &result->slot);
    store(e, result);
    /* A loop's code may make the value anew, so other blocks must read the slot. */
    if (!owns_register(result)) forget(e, result);
  }
  if (!result->uses_left) forget(e, result);
}
