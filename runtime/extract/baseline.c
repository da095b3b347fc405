#include "runtime/extract/baseline.h"

#include "runtime/channel.h"
#include "runtime/extract/charges.h"
#include "runtime/extract/frame.h"
#include "runtime/extract/imports.h"
#include "runtime/extract/region.h"

static LLVMValueRef counter_address(copy *c, size_t counter) {
  return unit_table(c->unit, NAME_COUNTERS, program_ordinal(c->unit->program, c->source),
                    counter * sizeof(uint32_t));
}

static LLVMValueRef increment(copy *c, size_t counter) {
  unit *u = c->unit;
  LLVMValueRef address = counter_address(c, counter);
  LLVMValueRef before = LLVMBuildLoad2(u->builder, u->i32, address, "");
  LLVMValueRef after = LLVMBuildAdd(u->builder, before, LLVMConstInt(u->i32, 1, false), "");
  LLVMBuildStore(u->builder, after, address);
  return after;
}

static void record_target(copy *c, const call_site *site) {
  unit *u = c->unit;
  size_t cursor = shape_target_cursor(c->shape, site->indirect_site);
  unit_build_before(u, site->call);
  LLVMValueRef turn = LLVMBuildLShr(u->builder, increment(c, cursor),
                                    LLVMConstInt(u->i32, TARGET_STRIDE_BITS, false), "");
  LLVMValueRef place =
      LLVMBuildAnd(u->builder, turn, LLVMConstInt(u->i32, TARGET_RING - 1, false), "");
  LLVMValueRef entry =
      LLVMBuildGEP2(u->builder, u->i32, counter_address(c, cursor + 1), &place, 1, "");
  LLVMBuildStore(u->builder,
                 LLVMBuildPtrToInt(u->builder, LLVMGetCalledValue(site->call), u->i32, ""), entry);
}

static void add_counters(copy *c) {
  for (unsigned b = 0; b < c->shape->graph->block_count; b++) {
    if (c->shape->blocks[b].counter == NO_COUNTER) continue;
    unit_build_at_start(c->unit, c->blocks[b]);
    increment(c, (size_t)c->shape->blocks[b].counter);
  }
  for (unsigned i = 0; i < c->calls->len; i++)
    if (!g_array_index(c->calls, call_site, i).callee)
      record_target(c, &g_array_index(c->calls, call_site, i));
}

static LLVMBasicBlockRef add_block(copy *c) {
  return LLVMAppendBasicBlockInContext(c->unit->program->context, c->function, "");
}

/* Tests in a row, since FastISel cannot select a switch. */
static void branch_if_equal(copy *c, LLVMValueRef code, unsigned value, LLVMBasicBlockRef to) {
  unit *u = c->unit;
  LLVMBasicBlockRef otherwise = add_block(c);
  LLVMValueRef equal =
      LLVMBuildICmp(u->builder, LLVMIntEQ, code, LLVMConstInt(u->i32, value, false), "");
  LLVMBuildCondBr(u->builder, equal, to, otherwise);
  unit_build_at_end(u, otherwise);
}

static LLVMBasicBlockRef add_return(copy *c, const frame *f) {
  unit *u = c->unit;
  LLVMBasicBlockRef block = add_block(c);
  unit_build_at_end(u, block);
  if (f->result)
    LLVMBuildRet(u->builder,
                 LLVMBuildLoad2(u->builder, LLVMGetAllocatedType(f->result), f->result, ""));
  else
    LLVMBuildRetVoid(u->builder);
  return block;
}

/* `ways_in` has, for each block, the block that branches to it must go to. */
static void fill_door(copy *c, const frame *f, int loop, const region *r,
                      LLVMBasicBlockRef *ways_in) {
  unit *u = c->unit;
  LLVMBasicBlockRef body = c->blocks[r->header], transfer = add_block(c);
  LLVMBasicBlockRef returning = r->returns ? add_return(c, f) : NULL;
  LLVMValueRef slot = unit_table(u, NAME_LOOPS, program_ordinal(u->program, c->source),
                                 (size_t)loop * sizeof(loop_slot));
  unit_build_at_end(u, ways_in[r->header]);
  LLVMValueRef code = LLVMBuildLoad2(u->builder, u->pointer, slot, "");
  LLVMSetVolatile(code, true);
  LLVMBuildCondBr(u->builder, LLVMBuildIsNull(u->builder, code, ""), body, transfer);

  /* A value that lived across the branch would be spilled on every trip, so the slot is read again,
   * and may have been cleared. */
  LLVMBasicBlockRef still_set = add_block(c);
  unit_build_at_end(u, transfer);
  code = LLVMBuildLoad2(u->builder, u->pointer, slot, "");
  LLVMSetVolatile(code, true);
  LLVMBuildCondBr(u->builder, LLVMBuildIsNull(u->builder, code, ""), body, still_set);
  unit_build_at_end(u, still_set);
  LLVMTypeRef type = LLVMFunctionType(u->i32, (LLVMTypeRef[]){u->pointer, u->pointer}, 2, false);
  LLVMValueRef way =
      LLVMBuildCall2(u->builder, type, code, (LLVMValueRef[]){f->locals->pdata[0], slot}, 2, "");
  if (returning) branch_if_equal(c, way, EXIT_BY_RETURN, returning);
  for (unsigned i = 0; i < r->exits->len; i++)
    branch_if_equal(c, way, EXIT_FIRST_BLOCK + i, ways_in[region_item(r->exits, i)]);
  LLVMBuildBr(u->builder, body);
}

/* A stack map tells where the locals ended up, at no cost in code. */
static void map_frame(copy *c, const frame *f) {
  unit *u = c->unit;
  g_autoptr(GPtrArray) arguments = g_ptr_array_new();
  g_ptr_array_add(arguments, LLVMConstInt(u->i64, program_ordinal(u->program, c->source), false));
  g_ptr_array_add(arguments, LLVMConstInt(u->i32, 0, false));
  g_ptr_array_extend(arguments, f->locals, NULL, NULL);
  unit_build_before(u, LLVMGetNextInstruction(f->locals->pdata[f->locals->len - 1]));
  unit_call_intrinsic(u, "llvm.experimental.stackmap", NULL, (LLVMValueRef *)arguments->pdata,
                      arguments->len);
}

static void add_doors(copy *c) {
  const cfg *graph = c->shape->graph;
  g_auto(frame) f = {0};
  if (!frame_prepare(c, &f) || f.locals->len > UINT16_MAX) return;
  map_frame(c, &f);
  g_autofree LLVMBasicBlockRef *ways_in =
      g_memdup2(c->blocks, graph->block_count * sizeof *ways_in);
  g_autofree region **regions = g_new(region *, graph->loop_count);
  for (unsigned l = 0; l < graph->loop_count; l++) {
    unsigned header = graph->loops[l].header;
    if ((regions[l] = region_new(c->shape, (int)l)))
      ways_in[header] =
          LLVMInsertBasicBlockInContext(c->unit->program->context, c->blocks[header], "");
  }
  for (unsigned b = 0; b < graph->block_count; b++)
    for (unsigned e = 0; e < graph->blocks[b].successor_count; e++) {
      unsigned to = graph->blocks[b].successors[e];
      if (ways_in[to] != c->blocks[to])
        LLVMSetSuccessor(LLVMGetBasicBlockTerminator(c->blocks[b]), e, ways_in[to]);
    }
  for (unsigned l = 0; l < graph->loop_count; l++) {
    if (!regions[l]) continue;
    fill_door(c, &f, (int)l, regions[l], ways_in);
    region_free(regions[l]);
  }
}

void baseline_add(unit *u, symbol *function, bool probes, bool charges) {
  g_autoptr(copy) c =
      copy_new(u, function, name_of(NAME_CODE, program_ordinal(u->program, function)).text);
  if (probes && c->shape->replaceable) add_doors(c);
  if (probes && c->shape->probed) add_counters(c);
  if (probes && charges && c->shape->probed) charges_add(c);
  imports_add_required(c);
  copy_resolve_labels(u, c->function);
}
