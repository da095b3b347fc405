#include "runtime/run.h"
#include "cli/adapt_options.h"
#include "cli/job_options.h"
#include "cli/policy_options.h"

bool command_run(char **argv, GError **error) {
  g_auto(job) j = {0};
  policy_options choice = {0};
  run_options run = {0};
  adapt_options adapting = {0};
  g_autofree char *seed = NULL;
  gboolean no_cache = false, debug = false, perf_map = false, backtrace = false;
  const GOptionEntry options[] = {
      {"plan", 0, 0, G_OPTION_ARG_FILENAME, &choice.plan,
       "learned (the default), fixed, O0 to O3, 0xHEX or passes=STRING", "PLAN"},
      MODEL_OPTIONS(choice),
      {"model-server", 0, 0, G_OPTION_ARG_FILENAME, &choice.model_server,
       "Ask the server whose pipes are in DIR for plans", "DIR"},
      JOB_OPTIONS(j),
      ADAPT_OPTIONS(adapting, run),
      {"record-profile", 0, 0, G_OPTION_ARG_FILENAME, &run.record_profile,
       "Write which functions were hot, with their counts", "FILE"},
      {"profile", 0, 0, G_OPTION_ARG_FILENAME, &run.profile,
       "Optimise those functions before they first run, and no others", "FILE"},
      {"stress", 0, 0, G_OPTION_ARG_FILENAME, &seed,
       "Recompile everything with random modifiers, for testing", "SEED"},
      {"stats", 0, 0, G_OPTION_ARG_FILENAME, &run.stats, "Write times and compilations as JSON",
       "FILE"},
      {"no-cache", 0, 0, G_OPTION_ARG_NONE, &no_cache, "Neither read nor write the code cache",
       NULL},
      {"debug", 'g', 0, G_OPTION_ARG_NONE, &debug, "Describe code to gdb (on by itself under gdb)",
       NULL},
      {"perf-map", 0, 0, G_OPTION_ARG_NONE, &perf_map, "Name code for `perf report`", NULL},
      {"backtrace", 0, 0, G_OPTION_ARG_NONE, &backtrace, "Print the program's stack if it crashes",
       NULL},
      {0}};
  const command_syntax syntax = {
      .operands = "FILE... [-- ARG...]",
      .summary =
          "Runs a program. FILE is .c, .cpp, .ll, .bc, a compile_commands.json, or - for IR on\n"
          "standard input; several are linked, also with .o, .a, .so and .s files. CFLAGS and\n"
          "CXXFLAGS give further options for sources, such as -std=c++20.",
      .example = "jitune run -I include main.c util.c -lz -- input.txt",
      .options = options};
  g_auto(command_line) line = {0};
  if (!command_parse(&syntax, argv, &line, error) || !job_take_command_line(&j, &line, error))
    return false;
  if (seed && !g_ascii_string_to_unsigned(seed, 10, 0, UINT64_MAX, &run.stress_seed, NULL))
    return fail(error, "--stress takes a whole number, not '%s'", seed);
  if (!adapt_options_apply(&adapting, &run, error)) return false;
  g_autoptr(policy) chooser = policy_select(&choice, error);
  if (!chooser) return false;
  plan given;
  run.policy = chooser;
  run.user_plan = choice.plan && plan_parse(choice.plan, &given, NULL) ? &given : NULL;
  run.policy_prints = choice.model_server;
  run.stress = seed;
  run.no_cache = no_cache;
  run.debug = debug;
  run.perf_map = perf_map;
  run.backtrace = backtrace;
  return run_job(&j, &run, error);
}
