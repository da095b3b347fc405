#include "runtime/direct/direct.h"

#include "runtime/direct/emitter.h"
#include "runtime/extract/crossings.h"
#include "runtime/extract/imports.h"
#include "runtime/extract/region.h"

#include <string.h>

enum { GUARD_PAGE = 4096 };

/* Hardening and instrumentation that the IR asks for are LLVM's business. */
static bool is_plain(program *p, symbol *function) {
  static const char *const flags[] = {"strictfp", "sspreq", "safestack", "alignstack"};
  static const char *const settings[] = {"split-stack",
                                         "stackrealign",
                                         "instrument-function-entry-inlined",
                                         "fentry-call",
                                         "no_caller_saved_registers",
                                         "use-soft-float"};
  const shape *s = shape_of(p, function);
  LLVMValueRef body = function->value;
  bool plain = s->probed && !s->needs_caller && !s->needs_passes && !s->has_musttail &&
               !LLVMHasPrefixData(body) && !LLVMHasPrologueData(body) &&
               !imports_any_required(p, function);
  for (size_t i = 0; plain && i < G_N_ELEMENTS(flags); i++)
    plain = !ir_has_attribute(body, flags[i]);
  for (size_t i = 0; plain && i < G_N_ELEMENTS(settings); i++)
    plain = !LLVMGetStringAttributeAtIndex(body, IR_FUNCTION_INDEX, settings[i],
                                           (unsigned)strlen(settings[i]));
  return plain && !(s->frame_bytes >= GUARD_PAGE && *ir_string_attribute(body, "probe-stack"));
}

static bool protects_arrays(LLVMValueRef body) {
  return ir_has_attribute(body, "ssp") || ir_has_attribute(body, "sspstrong");
}

/* Small locals go first, where offsets take one byte. */
static void place_locals(emitter *e) {
  LLVMValueRef body = e->function->value;
  for (int large = 0; large < 2; large++)
    FOR_EACH_INSTRUCTION (local, LLVMGetFirstBasicBlock(body)) {
      if (!ir_is_static_alloca(local)) continue;
      uint64_t size = LLVMABISizeOfType(e->program->layout, LLVMGetAllocatedType(local)) *
                      LLVMConstIntGetZExtValue(LLVMGetOperand(local, 0));
      if ((size > sizeof(uint64_t)) != large) continue;
      decline_if(e, large && protects_arrays(body));
      *value_state(e, local) = (value){
          .known = true, .base = RBP, .offset = frame_allocate(e, size, LLVMGetAlignment(local))};
    }
}

static bool decides_branch(LLVMValueRef instruction) {
  LLVMUseRef use = LLVMGetFirstUse(instruction);
  return use && !LLVMGetNextUse(use) && LLVMGetUser(use) == LLVMGetNextInstruction(instruction) &&
         LLVMIsABranchInst(LLVMGetUser(use));
}

static void emit_body(emitter *e, LLVMBasicBlockRef block) {
  LLVMValueRef comparison = NULL, terminator = LLVMGetBasicBlockTerminator(block);
  for (LLVMValueRef i = LLVMGetFirstInstruction(block); i != terminator && !e->unsupported;
       i = LLVMGetNextInstruction(i)) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(i);
    if (opcode == LLVMAlloca && ir_is_static_alloca(i)) continue;
    if (opcode == LLVMICmp && decides_branch(i)) {
      comparison = i;
      continue;
    }
    e->released = opcode == LLVMPHI;
    if (opcode == LLVMPHI)
      x86_load(&e->code, result_fresh(e, i), MAX(value_bits(e, i), is_float(i) ? 64 : 0),
               memory_at(RBP, value_incoming_slot(e, i)));
    else if (opcode != LLVMCall)
      emit_operation(e, i);
    else if (ir_callee(i) && LLVMGetIntrinsicID(ir_callee(i)))
      emit_intrinsic(e, i);
    else if (emit_call(e, i))
      return;
    if (!e->released) operands_release(e, i);
    if (LLVMGetTypeKind(LLVMTypeOf(i)) != LLVMVoidTypeKind) result_finish(e, i, block);
  }
  if (!e->unsupported) emit_terminator(e, terminator, comparison);
}

typedef struct {
  size_t branch; /* that leads to the transfer; 0 for a loop with no door */
  uintptr_t body;
} door;

static void emit_blocks(emitter *e, loop_slot *loops, door *doors) {
  const cfg *graph = e->shape->graph;
  for (e->block = 0; e->block < graph->block_count && !e->unsupported; e->block++) {
    e->block_addresses[e->block] = x86_here(&e->code);
    int loop = graph->blocks[e->block].loop, counter = e->shape->blocks[e->block].counter;
    if (loops && cfg_is_header(graph, e->block)) {
      x86_alu_immediate(&e->code, ALU_CMP, 64, absolute(&loops[loop].code), 0);
      doors[loop].branch = x86_branch(&e->code, IF_NOT_EQUAL);
      doors[loop].body = x86_here(&e->code);
    }
    if (e->counters && counter != NO_COUNTER)
      x86(&e->code, OP_GROUP_5, 32, DIGIT_INC, absolute(e->counters + counter));
    if (e->counters && cfg_is_header(graph, e->block))
      emit_charge_in_loop(e, e->counters + counter);
    emit_body(e, graph->blocks[e->block].ref);
    block_finish(e);
  }
}

static void emit_transfer(emitter *e, loop_slot *slot, const door *d, int32_t result_slot) {
  assembler *code = &e->code;
  g_autoptr(region) r = region_new(e->shape, slot->loop);
  x86_aim(code, d->branch, r ? x86_here(code) : d->body);
  if (!r) return;
  LLVMTypeRef result_type = LLVMGetReturnType(LLVMGlobalGetValueType(e->function->value));
  if (r->returns && LLVMGetTypeKind(result_type) != LLVMVoidTypeKind)
    type_bits(e, result_type);                    /* one register */
  x86_load(code, RAX, 64, absolute(&slot->code)); /* it may have been cleared since the door */
  x86_alu_immediate(code, ALU_CMP, 64, in_register(RAX), 0);
  x86_aim(code, x86_branch(code, IF_EQUAL), d->body);
  x86_move(code, RDI, RBP);
  x86_move_immediate(code, RSI, (intptr_t)slot);
  emit_charge(e, false);
  x86(code, OP_GROUP_5, 32, DIGIT_CALL, in_register(RAX));
  emit_charge(e, true);
  for (unsigned i = 0; i < r->exits->len; i++) {
    x86_alu_immediate(code, ALU_CMP, 32, in_register(RAX), (int32_t)(EXIT_FIRST_BLOCK + i));
    emit_jump(e, IF_EQUAL, region_item(r->exits, i));
  }
  x86_alu_immediate(code, ALU_CMP, 32, in_register(RAX), EXIT_BY_RETURN);
  x86_aim(code, x86_branch(code, IF_NOT_EQUAL), d->body);
  x86_load(code, RAX, 64, memory_at(RBP, result_slot));
  x86_move(code, XMM0, RAX);
  emit_return(e);
}

/* Returns where each of the frame's locals is, from RBP, which is the anchor. */
static const int32_t *emit_transfers(emitter *e, loop_slot *loops, const door *doors) {
  g_autoptr(GArray) locals = crossings_new(e->shape, e->function->value);
  int32_t *offsets =
      arena_allocate(&e->program->space.tables, locals->len * sizeof *offsets, sizeof *offsets);
  int32_t result_slot = frame_allocate(e, sizeof(uint64_t), sizeof(uint64_t));
  for (unsigned i = 0; offsets && i < locals->len; i++) {
    const crossing *local = &g_array_index(locals, crossing, i);
    switch (local->kind) {
    case CROSSING_ANCHOR: break;
    case CROSSING_RESULT: offsets[i] = result_slot; break;
    case CROSSING_ALLOCA: offsets[i] = (int32_t)value_state(e, local->value)->offset; break;
    case CROSSING_PHI: offsets[i] = value_incoming_slot(e, local->value); break;
    case CROSSING_VALUE: offsets[i] = value_slot(e, local->value); break;
    }
  }
  for (unsigned l = 0; l < e->shape->graph->loop_count; l++)
    emit_transfer(e, &loops[l], &doors[l], result_slot);
  return offsets;
}

/* A CIE and an FDE: after the first two instructions, the frame is found through RBP. */
typedef struct {
  uint8_t common[24];
  uint32_t length, to_common;
  int32_t relative_start;
  uint32_t size;
  uint8_t rules[16];
} unwind_entry;

typedef struct {
  code_object object;
  code_range range;
  unwind_entry unwind;
} description;

static const code_object *publish(emitter *e) {
  static const unwind_entry unwind = {.common = {20, 0, 0,    0,  0, 0,    0,    0, 1, 'z',  'R',
                                                 0,  1, 0x78, 16, 1, 0x1b, 0x0c, 7, 8, 0x90, 1},
                                      .length = sizeof unwind - offsetof(unwind_entry, to_common),
                                      .to_common = offsetof(unwind_entry, to_common),
                                      .rules = {0, 0x41, 0x0e, 16, 0x86, 2, 0x43, 0x0d, 6}};
  space *s = &e->program->space;
  void *code = arena_allocate(&s->code, e->code.size, SPACE_GRANULE);
  description *d = arena_allocate(&s->tables, sizeof *d, sizeof(void *));
  if (!code || !d) return NULL;
  memcpy(code, e->code.bytes, e->code.size);
  uint32_t start = (uint32_t)e->code.address, size = (uint32_t)e->code.size;
  *d = (description){{.eh_frame = d->unwind.common,
                      .eh_frame_size = sizeof unwind,
                      .range_count = 1,
                      .ranges = &d->range},
                     {.start = start,
                      .size = size,
                      .function = program_ordinal(e->program, e->function),
                      .loop = NO_LOOP,
                      .is_entry = true},
                     unwind};
  d->unwind.relative_start = (int32_t)(start - (uintptr_t)&d->unwind.relative_start);
  d->unwind.size = size;
  space_set_owner(start, start + size, &d->object);
  return &d->object;
}

static void resolve_jumps(emitter *e) {
  for (unsigned i = 0; i < e->jumps->len; i++) {
    const jump *j = &g_array_index(e->jumps, jump, i);
    x86_aim(&e->code, j->place, e->block_addresses[j->block]);
  }
  for (unsigned i = 0; i < e->tables->len; i++) {
    const jump_table *table = &g_array_index(e->tables, jump_table, i);
    for (size_t entry = 0; entry < table->count; entry++)
      table->entries[entry] = e->block_addresses[table->entries[entry]];
  }
}

static const code_object *emit_function(emitter *e, loop_slot *loops) {
  static const uint64_t OPEN_FRAME =
      0xec8148e5894855; /* push %rbp; mov %rsp, %rbp; sub $..., %rsp */
  x86_raw(&e->code, OPEN_FRAME, 7);
  size_t frame_size_at = e->code.size;
  x86_raw(&e->code, 0, sizeof(int32_t));
  emit_charge(e, true);
  place_locals(e);
  emit_arguments(e);
  g_autofree door *doors = g_new0(door, e->shape->graph->loop_count + 1);
  emit_blocks(e, loops, doors);
  const int32_t *offsets = loops && !e->unsupported ? emit_transfers(e, loops, doors) : NULL;
  if (e->stack_grows) {
    LLVMValueRef body = e->function->value;
    decline_if(e, e->stack_arguments_size > GROWING_STACK_ARGUMENTS ||
                      *ir_string_attribute(body, "probe-stack") || protects_arrays(body));
    e->stack_arguments_size = GROWING_STACK_ARGUMENTS;
  }
  if (e->unsupported) return NULL;
  resolve_jumps(e);
  uint32_t frame_size = (uint32_t)align_up(
      (uintptr_t)e->frame_size + (uintptr_t)e->stack_arguments_size, STACK_ALIGNMENT);
  memcpy(e->code.bytes + frame_size_at, &frame_size, sizeof frame_size);
  const code_object *linked = publish(e);
  for (unsigned l = 0; linked && loops && l < e->shape->graph->loop_count; l++)
    loops[l].frame_offsets = offsets;
  return linked;
}

const code_object *direct_compile(program *p, symbol *function, direct_probes probes) {
  if (!is_plain(p, function)) return NULL;
  const shape *s = function->shape;
  g_autoptr(GHashTable) by_ref = g_hash_table_new(NULL, NULL);
  g_autofree value *values = g_new(value, s->value_count);
  g_autofree uintptr_t *block_addresses = g_new(uintptr_t, s->graph->block_count);
  g_autoptr(GArray) spare_slots = g_array_new(FALSE, FALSE, sizeof(int32_t));
  g_autoptr(GArray) block_slots = g_array_new(FALSE, FALSE, sizeof(int32_t));
  g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(jump));
  g_autoptr(GArray) tables = g_array_new(FALSE, FALSE, sizeof(jump_table));
  emitter e = {.program = p,
               .function = function,
               .shape = s,
               .counters = probes.counters,
               .cycles = probes.cycles,
               .code = {.address = align_up(p->space.code.next, SPACE_GRANULE)},
               .kinds = {ir_attribute_kind("signext"),
                         ir_attribute_kind("sret"),
                         ir_attribute_kind("byval"),
                         {ir_attribute_kind("nest"), ir_attribute_kind("swiftself")}},
               .by_ref = by_ref,
               .next_value = values,
               .spare_slots = spare_slots,
               .block_slots = block_slots,
               .block_addresses = block_addresses,
               .jumps = jumps,
               .tables = tables};
  const code_object *linked =
      emit_function(&e, probes.counters && s->replaceable ? probes.loops : NULL);
  g_free(e.code.bytes);
  return linked;
}
