/* engine.h: the compiler's side of a run. It alone links code and re-points stubs, from one thread,
 * so its state needs no lock. When to compile what is up to a tiering. */
#pragma once

#include "runtime/link/stubs.h"
#include "runtime/workers.h"

/* The optimised code of a function or of one of its loops. */
typedef struct {
  artifact *code; /* NULL for none yet */
  uint32_t address;
  bool failed;
} version;

typedef struct {
  uint32_t baseline;         /* 0 until it is compiled */
  artifact *baseline_object; /* NULL if it needed no LLVM */
  unsigned pending;          /* orders in flight */
  unsigned loop_count;
  uint32_t *earlier_counters; /* as other runs left them; NULL if none did */
  bool needs_optimiser;       /* no baseline can be compiled for it */
  bool evicted;               /* at some time */
  version whole, *loops;
} function_state;

typedef struct {
  uint32_t function;
  unsigned level;
  bool loop, has_modifier, cached, direct, new_phase;
  modifier modifier;
  double ms, at_ms;
  char *failure; /* NULL if it succeeded */
} compilation;

typedef struct engine engine;
typedef struct tiering tiering;

/* Only entry_needed is required. */
struct tiering {
  /* A guest waits for the function; see engine_enter. */
  void (*entry_needed)(tiering *self, engine *e, uint32_t function);
  /* A guest waits in guest_count_trips. */
  void (*loop_needed)(tiering *self, engine *e, loop_slot *slot);
  /* Takes the place of engine_accept_and_enter. */
  void (*compiled)(tiering *self, engine *e, const order_result *result);
  /* No guest waits. Returns how many ms may pass before the next call. */
  double (*idle)(tiering *self, engine *e);
  /* The guest is exiting. Returns the run's profile or trace if that is wanted, or else NULL. */
  GVariant *(*finish)(tiering *self, engine *e, bool record_wanted);
};

/* Decides which optimised code stays in memory. Without one, all does. */
typedef struct keeper keeper;
struct keeper {
  bool (*expects_room)(keeper *self, uint32_t function);
  /* May evict other functions. */
  bool (*admit)(keeper *self, const artifact *code);
  /* As linker_link, for code that was admitted. */
  const code_object *(*link)(keeper *self, const artifact *code, GArray *calls, GError **error);
  /* Called at least every WORKER_CHECK_MS. */
  void (*tend)(keeper *self);
};

typedef struct {
  source_options sources;
  bool perf_map;
  bool llvm_baseline;  /* never compile directly */
  bool charges_cycles; /* see guest/cycles.h */
  bool logs_all;       /* otherwise the log leaves out what is compiled again after eviction */
} engine_options;

struct engine {
  engine_options options;
  program *program;
  guest_image image;
  compiler *compiler;
  policy *policy;
  linker *linker;
  stubs *stubs;
  workers *workers;
  keeper *keeper;
  function_state *functions;
  loop_slot **loop_slots;
  GArray *log; /* of compilation */
  pid_t guest;
  int presence; /* a shared memory segment that every guest has attached */
  bool spare_core;
  bool answered; /* waiting guests have something to see */
  double started_ms;
  double optimise_ms;                 /* this process's CPU time for optimised code */
  size_t code_bytes, most_code_bytes; /* optimised code in memory */
  unsigned evictions;
};

/* Loads the program, ready for guest_start in this process or a fork. Borrows the policy. */
engine *engine_open(const job *j, const engine_options *options, policy *chooser, GError **error);

/* Answers requests and takes finished orders, first waiting for at most that long if there are
 * none. Returns whether the guest asked to finish. */
bool engine_serve(engine *e, tiering *t, double longest_wait_ms);

/* How many processes run the program: the guest and its forks. */
unsigned engine_guests(const engine *e);

/* Whether it is worth ordering optimised code for the function. */
static inline bool engine_expects_room(engine *e, uint32_t function) {
  return !e->keeper || e->keeper->expects_room(e->keeper, function);
}

/* Whether optimised code may be installed. If not, its function has a baseline. */
bool engine_admit(engine *e, const artifact *code);

/* Links the code and makes it current; a function gets one baseline only. No stub changes until
 * engine_enter. */
bool engine_install(engine *e, artifact *code, GError **error);

/* Lets waiting guests go on in the function's current code, which must exist.
 * With `calls` above 0, a guest asks again after that many; with 0, the stub leads straight there.
 */
void engine_enter(engine *e, uint32_t function, int32_t calls);

/* Sends calls and loops to the function's baseline, which must exist, and back to its best code. */
void engine_suspend(engine *e, uint32_t function);
void engine_resume(engine *e, uint32_t function);

/* Retires all the function's optimised code, unless it can have no baseline. */
void engine_evict(engine *e, uint32_t function);

/* Compiles the function's baseline, unless it has one. */
bool engine_compile_baseline(engine *e, uint32_t function, bool probes, GError **error);

/* Likewise, or else orders optimised code, and then returns
 * false. If neither can be compiled, the run fails. */
bool engine_need_baseline(engine *e, uint32_t function, bool probes);

void engine_order(engine *e, const order *o);

/* Installs an order's code, or notes that it failed or had no room. Returns true for the first. */
bool engine_accept(engine *e, const order_result *result);

/* Then enters the function's best code, which after a failure may be its baseline. */
void engine_accept_and_enter(engine *e, const order_result *result);

/* The function's counters, made zero if it has none of that size yet; NULL if there is no room. */
uint32_t *engine_counters(engine *e, uint32_t function, size_t count);

bool engine_has_loop_code(const engine *e, uint32_t function);

/* The sum of the function's call and loop counters. */
uint64_t engine_ticks(const engine *e, uint32_t function);

version *engine_version(engine *e, uint32_t function, int loop);
const char *engine_function_name(const engine *e, uint32_t function);
