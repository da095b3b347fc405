/* feature.h: the 71 numbers that describe a function, together with the callees imported with it,
 * before any pass has run. The run_ features weigh instructions by how often they run: by a
 * profile, or else by their loop depth. Each saturates at its kind's limit. Archives and models
 * store them by position, so a row's position and meaning never change. */
#pragma once

#include <assert.h>
#include <stdint.h>

// clang-format off
#define FEATURES(X) \
  X(LANDING_PADS,     COUNTER,   "landing_pads",     "Exception handlers") \
  X(ARGUMENTS,        COUNTER,   "arguments",        "Parameters of the function") \
  X(LOCALS,           COUNTER,   "locals",           "Stack slots") \
  X(INSTRUCTIONS,     COUNTER,   "instructions",     "Instructions") \
  X(EXPORTED,         FLAG,      "exported",         "Visible outside its source file") \
  X(LEAF,             FLAG,      "leaf",             "Calls nothing but intrinsics and imports") \
  X(RECURSIVE,        FLAG,      "recursive",        "Calls itself") \
  X(VARIADIC,         FLAG,      "variadic",         "Takes a variable number of arguments") \
  X(INDIRECT_CALLS,   FLAG,      "indirect_calls",   "Calls through a pointer") \
  X(ALLOCATES,        FLAG,      "allocates",        "Calls a heap allocator") \
  X(INLINE_ASM,       FLAG,      "inline_asm",       "Holds inline assembly") \
  X(RETURNS_TWICE,    FLAG,      "returns_twice",    "Calls setjmp or the like") \
  X(COMPUTED_GOTO,    FLAG,      "computed_goto",    "Jumps to a label's address") \
  X(HAS_LOOPS,        FLAG,      "has_loops",        "Has a loop") \
  X(LONG_LOOPS,       FLAG,      "long_loops",       "Has a loop with a constant bound of 256 or more") \
  X(NESTED_LOOPS,     FLAG,      "nested_loops",     "Has a loop inside a loop") \
  X(STRAIGHT_LOOP,    FLAG,      "straight_loop",    "Has an innermost loop with no call and one exit") \
  X(USES_FLOAT,       FLAG,      "uses_float",       "Computes with floating point") \
  X(STRICT_FLOAT,     FLAG,      "strict_float",     "Depends on the floating-point environment") \
  X(TYPE_I1,          TYPE,      "type_i1",          "Booleans, as results or stored values") \
  X(TYPE_I8,          TYPE,      "type_i8",          "8-bit integers") \
  X(TYPE_I16,         TYPE,      "type_i16",         "16-bit integers") \
  X(TYPE_I32,         TYPE,      "type_i32",         "32-bit integers") \
  X(TYPE_I64,         TYPE,      "type_i64",         "64-bit integers") \
  X(TYPE_WIDE,        TYPE,      "type_wide",        "Integers of over 64 bits") \
  X(TYPE_FLOAT,       TYPE,      "type_float",       "Single and half precision") \
  X(TYPE_DOUBLE,      TYPE,      "type_double",      "Double precision") \
  X(TYPE_LONG_DOUBLE, TYPE,      "type_long_double", "Extended and quadruple precision") \
  X(TYPE_POINTER,     TYPE,      "type_pointer",     "Pointers") \
  X(TYPE_VECTOR,      TYPE,      "type_vector",      "Vectors") \
  X(TYPE_AGGREGATE,   TYPE,      "type_aggregate",   "Structures and arrays") \
  X(BLOCKS,           TYPE,      "blocks",           "Labels, one for each basic block") \
  X(INNER_LOOP_WORK,  TYPE,      "inner_loop_work",  "Instructions in innermost loops") \
  X(ADD,              OPERATION, "add",              "Integer sums and differences") \
  X(MUL,              OPERATION, "mul",              "Integer multiplications") \
  X(DIV,              OPERATION, "div",              "Divisions and remainders") \
  X(SHIFT,            OPERATION, "shift",            "Shifts") \
  X(LOGIC,            OPERATION, "logic",            "Bitwise and, or, exclusive or") \
  X(COMPARE,          OPERATION, "compare",          "Comparisons") \
  X(FLOAT_ADD,        OPERATION, "float_add",        "Floating-point sums, differences, negations") \
  X(FLOAT_MUL,        OPERATION, "float_mul",        "Floating-point products") \
  X(CAST,             OPERATION, "cast",             "Integer and pointer conversions") \
  X(FLOAT_CAST,       OPERATION, "float_cast",       "Conversions to or from floating point") \
  X(LOAD,             OPERATION, "load",             "Loads through a pointer") \
  X(STORE,            OPERATION, "store",            "Stores through a pointer") \
  X(GLOBAL_ACCESS,    OPERATION, "global_access",    "Loads and stores of global variables") \
  X(FIELD_ADDRESS,    OPERATION, "field_address",    "Addresses at a constant offset") \
  X(ARRAY_ADDRESS,    OPERATION, "array_address",    "Addresses with a variable index") \
  X(BRANCH,           OPERATION, "branch",           "Conditional branches") \
  X(SWITCH,           OPERATION, "switch",           "Switches") \
  X(SWITCH_CASES,     OPERATION, "switch_cases",     "Targets of switches and computed gotos") \
  X(SELECT,           OPERATION, "select",           "Selects") \
  X(PHI,              OPERATION, "phi",              "Phi nodes") \
  X(CALL,             OPERATION, "call",             "Calls that leave the unit") \
  X(IMPORTED_CALL,    OPERATION, "imported_call",    "Calls to imported callees") \
  X(MEMORY_CALL,      OPERATION, "memory_call",      "memcpy, memmove and memset") \
  X(ATOMIC,           OPERATION, "atomic",           "Atomic and volatile accesses, fences") \
  X(ELEMENT,          OPERATION, "element",          "Moves into and out of vectors and aggregates") \
  X(LOOPS,            OPERATION, "loops",            "Loops") \
  X(LOOP_DEPTH,       OPERATION, "loop_depth",       "Depth of the deepest loop") \
  X(COUNTED_LOOPS,    OPERATION, "counted_loops",    "Loops with a constant bound") \
  X(SHORT_LOOPS,      OPERATION, "short_loops",      "Loops with a constant bound of 2 to 32") \
  X(RUN_STRAIGHT,     OPERATION, "run_straight",     "Share of the run in straight loops, of 255") \
  X(RUN_SHORT,        OPERATION, "run_short",        "Share of the run in short innermost loops") \
  X(RUN_TRIPS,        OPERATION, "run_trips",        "16 times the mean log2 of innermost loops' trips") \
  X(RUN_ARITHMETIC,   OPERATION, "run_arithmetic",   "Share of integer arithmetic in what runs, of 1020") \
  X(RUN_FLOAT,        OPERATION, "run_float",        "Likewise for floating-point arithmetic") \
  X(RUN_ARRAYS,       OPERATION, "run_arrays",       "Likewise for addresses with a variable index") \
  X(RUN_BRANCHES,     OPERATION, "run_branches",     "Likewise for branches and switches") \
  X(RUN_CALLS,        OPERATION, "run_calls",        "Likewise for calls that leave the unit, of 4080") \
  X(RUN_COVERAGE,     OPERATION, "run_coverage",     "Share of the instructions that run at all, of 255")
// clang-format on

#define FEATURE_AS_ID(id, kind, name, summary) FEATURE_##id,
typedef enum { FEATURES(FEATURE_AS_ID) FEATURE_COUNT } feature;
static_assert(FEATURE_COUNT == 71, "archives and models index these rows");

typedef enum { KIND_COUNTER, KIND_FLAG, KIND_TYPE, KIND_OPERATION } feature_kind;

typedef struct {
  uint16_t value[FEATURE_COUNT];
} features;

const char *feature_name(feature f);
const char *feature_summary(feature f);
feature_kind feature_kind_of(feature f);
uint16_t feature_limit(feature f);

/* Adds to a feature, stopping at its limit. */
void features_add(features *vector, feature f, unsigned amount);

typedef enum { LOOPS_NONE, LOOPS_SOME, LOOPS_MANY_ITERATIONS, LOOP_CLASS_COUNT } loop_class;
loop_class features_loop_class(const features *vector);
