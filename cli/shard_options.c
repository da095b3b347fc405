#include "cli/shard_options.h"

#include "collect/shard_folder.h"

#include <string.h>

bool shard_number_parse(const char *option, const char *text, unsigned *number, GError **error) {
  guint64 value = 0;
  if (text && !g_ascii_string_to_unsigned(text, 10, 1, MOST_SHARDS, &value, NULL))
    return fail(error, "%s must be from 1 to %d, not '%s'", option, MOST_SHARDS, text);
  *number = (unsigned)value;
  return true;
}

static bool parse_sbatch(shard_options *options, GError **error) {
  if (!options->sbatch) return true;
  if (options->sharding.executor != EXECUTOR_SLURM)
    return fail(error, "--sbatch goes with --executor slurm");
  g_autofree char *all = g_strjoinv(" ", options->sbatch);
  return !*g_strstrip(all) ||
         g_shell_parse_argv(all, NULL, &options->sharding.sbatch_options, NULL) ||
         fail(error, "--sbatch: cannot split '%s' into words: check its quotes", all);
}

bool shard_options_parse(shard_options *options, sweep_options *sweep, GError **error) {
  sharding *how = &options->sharding;
  const char *executor = options->executor ? options->executor : "local";
  how->executor = strcmp(executor, "slurm") == 0 ? EXECUTOR_SLURM : EXECUTOR_LOCAL;
  if (how->executor == EXECUTOR_LOCAL && strcmp(executor, "local") != 0)
    return fail(error, "unknown executor '%s': use local or slurm", executor);
  if (!shard_number_parse("--jobs", options->jobs, &how->at_once, error) ||
      !shard_number_parse("--shards", options->shards, &how->shards, error))
    return false;
  sweep->jobs = MAX(how->at_once, 1);
  return parse_sbatch(options, error);
}

void shard_options_clear(shard_options *options) {
  g_free(options->jobs);
  g_free(options->shards);
  g_free(options->executor);
  g_strfreev(options->sbatch);
  g_strfreev(options->sharding.sbatch_options);
}
