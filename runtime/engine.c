#include "runtime/engine.h"

#include "core/level.h"
#include "runtime/clock.h"
#include "runtime/crash_guard.h"
#include "runtime/direct/direct.h"
#include "runtime/extract/baseline.h"
#include "runtime/link/elf_file.h"
#include "runtime/link/perf_map.h"

#include <string.h>
#include <sys/shm.h>

const char *engine_function_name(const engine *e, uint32_t function) {
  return program_link_name(e->program->symbols[function].value);
}

version *engine_version(engine *e, uint32_t function, int loop) {
  return loop == NO_LOOP ? &e->functions[function].whole : &e->functions[function].loops[loop];
}

unsigned engine_guests(const engine *e) {
  struct shmid_ds status;
  return shmctl(e->presence, IPC_STAT, &status) == 0 ? (unsigned)status.shm_nattch : 0;
}

bool engine_has_loop_code(const engine *e, uint32_t function) {
  const function_state *state = &e->functions[function];
  for (unsigned l = 0; l < state->loop_count; l++)
    if (state->loops[l].code) return true;
  return false;
}

uint64_t engine_ticks(const engine *e, uint32_t function) {
  const function_slot *slot = &the_channel()->functions[function];
  unsigned count = MIN(slot->counter_count, COUNTER_FIRST_LOOP + e->functions[function].loop_count);
  uint64_t ticks = 0;
  for (unsigned i = 0; slot->counters && i < count; i++) ticks += slot->counters[i];
  return ticks;
}

static void *allocate_shared(engine *e, size_t size) {
  return arena_allocate(&e->program->space.tables, size, sizeof(void *));
}

uint32_t *engine_counters(engine *e, uint32_t function, size_t count) {
  function_slot *slot = &the_channel()->functions[function];
  if (slot->counter_count == count) return slot->counters;
  g_clear_pointer(&e->functions[function].earlier_counters, g_free);
  if ((slot->counters = allocate_shared(e, count * sizeof(uint32_t))))
    slot->counter_count = (uint32_t)count;
  return slot->counters;
}

static bool make_probes(engine *e, const artifact *code) {
  function_state *state = &e->functions[code->function];
  if (code->counter_count && !engine_counters(e, code->function, code->counter_count)) return false;
  if (!code->loop_count || state->loops) return true;
  loop_slot *slots = e->loop_slots[code->function] =
      allocate_shared(e, code->loop_count * sizeof *slots);
  if (!slots) return false;
  for (uint32_t l = 0; l < code->loop_count; l++)
    slots[l] = (loop_slot){.function = code->function, .loop = (int)l};
  state->loop_count = code->loop_count;
  state->loops = g_new0(version, code->loop_count);
  return true;
}

/* A loop whose frame has no map keeps NULL offsets, and is never replaced. */
static void note_frame(engine *e, const artifact *code) {
  elf_file file = elf_view(g_bytes_get_data(code->object, NULL));
  g_autoptr(GArray) map = elf_frame_map_new(&file);
  int32_t *offsets = map ? allocate_shared(e, map->len * sizeof *offsets) : NULL;
  if (offsets) memcpy(offsets, map->data, map->len * sizeof *offsets);
  for (unsigned l = 0; l < code->loop_count; l++)
    e->loop_slots[code->function][l].frame_offsets = offsets;
}

static void log_code(engine *e, const artifact *code, const code_object *linked, double ms) {
  if (e->options.perf_map) perf_map_add(e->guest, e->program, linked, e->log->len == 0);
  if (e->functions[code->function].evicted && !e->options.logs_all) return;
  compilation entry = {.function = code->function,
                       .level = code->level,
                       .loop = code->loop != NO_LOOP,
                       .has_modifier = code->has_modifier,
                       .cached = code->cached,
                       .direct = !code->object,
                       .new_phase = code->new_phase,
                       .modifier = code->modifier,
                       .ms = ms,
                       .at_ms = wall_ms() - e->started_ms};
  g_array_append_val(e->log, entry);
}

static void make_current(engine *e, artifact *code, uint32_t address) {
  function_state *state = &e->functions[code->function];
  if (code->level == LEVEL_BASELINE) {
    note_frame(e, code);
    state->baseline = address;
    state->baseline_object = artifact_ref(code);
    return;
  }
  version *v = engine_version(e, code->function, code->loop);
  g_clear_pointer(&v->code, artifact_unref);
  *v = (version){artifact_ref(code), address, false};
  if (code->loop != NO_LOOP)
    e->loop_slots[code->function][code->loop].code = (loop_code *)(uintptr_t)address;
}

bool engine_install(engine *e, artifact *code, GError **error) {
  double start_ms = cpu_ms();
  bool optimised = code->level != LEVEL_BASELINE;
  if (!make_probes(e, code)) return fail(error, "no room for more code");
  g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(call_reference));
  const code_object *linked = optimised && e->keeper
                                  ? e->keeper->link(e->keeper, code, calls, error)
                                  : linker_link(e->linker, code->object, code->level, code->loop,
                                                optimised ? calls : NULL, error);
  if (!linked) return false;
  if (optimised) e->code_bytes += artifact_size(code);
  e->most_code_bytes = MAX(e->most_code_bytes, e->code_bytes);
  stubs_shortcut(e->stubs, calls);
  make_current(e, code, linked->ranges[0].start);
  double link_ms = cpu_ms() - start_ms;
  if (optimised) e->optimise_ms += link_ms;
  log_code(e, code, linked, link_ms + (code->cached ? 0 : code->compile_ms));
  return true;
}

bool engine_compile_baseline(engine *e, uint32_t function, bool probes, GError **error) {
  if (e->functions[function].baseline) return true;
  double start_ms =
      wall_ms(); /* reading the CPU clock would take as long as a small function does */
  symbol *source = &e->program->symbols[function];
  crash_guard_blame(e->program->file, ir_name(source->value));
  const shape *s = shape_of(e->program, source);
  g_autoptr(artifact) code = artifact_new();
  code->function = function;
  code->has_modifier = true;
  code->loop_count = probes && s->probed ? s->graph->loop_count : 0;
  code->counter_count = probes && s->probed ? s->counter_count : 0;
  if (!make_probes(e, code)) return fail(error, "no room for more code");

  direct_probes tables = {code->counter_count ? the_channel()->functions[function].counters : NULL,
                          e->loop_slots[function],
                          code->counter_count && e->options.charges_cycles
                              ? &the_channel()->functions[function].cycles
                              : NULL};
  const code_object *linked =
      e->options.llvm_baseline ? NULL : direct_compile(e->program, source, tables);
  if (linked) {
    e->functions[function].baseline = linked->ranges[0].start;
    log_code(e, code, linked, wall_ms() - start_ms);
    return true;
  }
  g_autoptr(unit) u = unit_new(e->program, false);
  baseline_add(u, source, probes, e->options.charges_cycles);
  const plan no_passes = plan_from_modifier(MODIFIER_BASELINE);
  code->object = unit_compile(u, e->compiler, &no_passes, error);
  code->compile_ms = wall_ms() - start_ms;
  return code->object && engine_install(e, code, error);
}

static void enter(engine *e, uint32_t function, uint32_t code, int32_t calls) {
  function_slot *slot = &the_channel()->functions[function];
  /* The resolver is where a guest tells its debugger of new code. */
  stubs_point(e->stubs, function, calls || e->program->debug_info ? 0 : code);
  slot->calls_left = calls;
  slot->code = code;
  e->answered = true;
}

void engine_enter(engine *e, uint32_t function, int32_t calls) {
  const function_state *state = &e->functions[function];
  enter(e, function, state->whole.address ? state->whole.address : state->baseline, calls);
}

static void open_loops(engine *e, uint32_t function, bool open) {
  const function_state *state = &e->functions[function];
  for (unsigned l = 0; l < state->loop_count; l++)
    if (state->loops[l].code)
      e->loop_slots[function][l].code =
          open ? (loop_code *)(uintptr_t)state->loops[l].address : NULL;
}

void engine_suspend(engine *e, uint32_t function) {
  enter(e, function, e->functions[function].baseline, 0);
  open_loops(e, function, false);
}

void engine_resume(engine *e, uint32_t function) {
  engine_enter(e, function, 0);
  open_loops(e, function, true);
}

static bool can_fall_back(engine *e, uint32_t function) {
  function_state *state = &e->functions[function];
  if (!state->needs_optimiser)
    state->needs_optimiser = !engine_compile_baseline(e, function, true, NULL);
  return !state->needs_optimiser;
}

bool engine_admit(engine *e, const artifact *code) {
  return !e->keeper || e->keeper->admit(e->keeper, code) || !can_fall_back(e, code->function);
}

void engine_evict(engine *e, uint32_t function) {
  if (!can_fall_back(e, function)) return;
  engine_suspend(e, function);
  for (int loop = NO_LOOP; loop < (int)e->functions[function].loop_count; loop++) {
    version *v = engine_version(e, function, loop);
    g_clear_pointer(&v->code, artifact_unref);
    v->address = 0;
  }
  e->functions[function].evicted = true;
  e->evictions++;
}

bool engine_need_baseline(engine *e, uint32_t function, bool probes) {
  g_autoptr(GError) error = NULL;
  if (engine_compile_baseline(e, function, probes, &error)) return true;
  if (e->functions[function].whole.failed) crash_guard_trip(error->message);
  /* Some inline assembly only compiles with optimisation. */
  engine_order(
      e, &(order){function, NO_LOOP, LEVEL_WARM, .has_modifier = true, .modifier = MODIFIER_O2});
  return false;
}

void engine_order(engine *e, const order *o) {
  double start_ms = cpu_ms();
  e->functions[o->function].pending++;
  order complete = *o;
  if (o->loop != NO_LOOP)
    complete.frame_offsets = e->loop_slots[o->function][o->loop].frame_offsets;
  workers_submit(e->workers, &complete);
  e->optimise_ms += cpu_ms() - start_ms;
}

bool engine_accept(engine *e, const order_result *result) {
  g_autoptr(GError) error = NULL;
  if (result->code && !engine_admit(e, result->code)) return false;
  if (result->code && engine_install(e, result->code, &error)) return true;
  const order *o = &result->order;
  engine_version(e, o->function, o->loop)->failed = true;
  compilation entry = {.function = o->function,
                       .level = o->level,
                       .loop = o->loop != NO_LOOP,
                       .has_modifier = result->report.has_modifier,
                       .modifier = result->report.choice.plan.modifier,
                       .at_ms = wall_ms() - e->started_ms,
                       .failure = g_strdup(error ? error->message : result->failure)};
  g_array_append_val(e->log, entry);
  return false;
}

void engine_accept_and_enter(engine *e, const order_result *result) {
  uint32_t function = result->order.function;
  engine_accept(e, result);
  if (e->functions[function].whole.address || engine_need_baseline(e, function, false))
    engine_enter(e, function, 0);
}

static void announce(engine *e) {
  if (e->answered) channel_announce();
  e->answered = false;
}

static bool answer_requests(engine *e, tiering *t) {
  bool finish = false;
  request_kind kind = REQUEST_NONE;
  for (uint32_t subject = 0; channel_next_request(&kind, &subject); announce(e)) {
    if (kind == REQUEST_FINISH) finish = true;
    if (kind == REQUEST_LOOP) t->loop_needed(t, e, (loop_slot *)(uintptr_t)subject);
    if (kind == REQUEST_ENTRY && !the_channel()->functions[subject].code &&
        !e->functions[subject].pending)
      t->entry_needed(t, e, subject);
  }
  return finish;
}

bool engine_serve(engine *e, tiering *t, double longest_wait_ms) {
  uint32_t rings = the_channel()->doorbell;
  if (answer_requests(e, t)) return true;
  for (order_result result; workers_collect(e->workers, &result); order_result_clear(&result)) {
    e->functions[result.order.function].pending--;
    if (t->compiled)
      t->compiled(t, e, &result);
    else
      engine_accept_and_enter(e, &result);
    announce(e);
  }
  if (e->keeper) e->keeper->tend(e->keeper);
  if (the_channel()->doorbell != rings) return false;
  double wait_ms = t->idle ? t->idle(t, e) : longest_wait_ms;
  announce(e);
  wait_ms = MIN(wait_ms, longest_wait_ms);
  if (e->keeper || !workers_idle(e->workers)) wait_ms = MIN(wait_ms, WORKER_CHECK_MS);
  if (wait_ms > 0) futex_wait(&the_channel()->doorbell, rings, (int64_t)(wait_ms * 1e6));
  return false;
}
