#include "cli/command.h"
#include "cli/json_output.h"
#include "core/archive.h"

#include <stdio.h>
#include <string.h>

#define NUMBER_FIELDS(X)  \
  X(level)                \
  X(run)                  \
  X(shard)                \
  X(calls)                \
  X(total_ns)             \
  X(fastest_ns)           \
  X(slowest_ns)           \
  X(compile_ns)           \
  X(reference_calls)      \
  X(reference_total_ns)   \
  X(reference_compile_ns) \
  X(program_ns)

static void print_text(const archive *a) {
  printf("# %u records, LLVM %s, %s\n", a->records->len, a->llvm_version, a->cpu);
  printf("%-17s %5s %-11s %-15s %10s %10s %8s %10s %8s  %s\n", "modifier", "level", "search",
         "outcome", "calls", "total ms", "over O2", "compile ms", "over O2", "program: function");
  for (size_t i = 0; i < a->records->len; i++) {
    const record *r = archive_record(a, i);
    printf(MODIFIER_FORMAT " %5u %-11s %-15s %10lu %10.3f ", r->modifier, r->level,
           search_name(r->search), outcome_name(r->outcome), r->calls, (double)r->total_ns / 1e6);
    if (record_is_measured(r) && r->reference_compile_ns)
      printf("%8.3f %10.3f %8.3f", record_slowdown(r), (double)r->compile_ns / 1e6,
             (double)r->compile_ns / (double)r->reference_compile_ns);
    else
      printf("%8s %10.3f %8s", "-", (double)r->compile_ns / 1e6, "-");
    printf("  %s: %s\n", archive_string(a, r->program), archive_string(a, r->function));
  }
}

/* A leading apostrophe keeps spreadsheets from running a name as a formula. */
static void print_csv_text(const char *text) {
  g_autoptr(GString) cell = g_string_new(text);
  g_string_replace(cell, "\"", "\"\"", 0);
  printf("\"%s%s\",", *text && strchr("=+-@\t\r\n", *text) ? "'" : "", cell->str);
}

static void print_csv(const archive *a) {
#define AS_HEADING(field) "," #field
  fputs("program,function,modifier,code_hash,search,outcome" NUMBER_FIELDS(AS_HEADING), stdout);
  for (feature f = 0; f < FEATURE_COUNT; f++) printf(",%s", feature_name(f));
  putchar('\n');
  for (size_t i = 0; i < a->records->len; i++) {
    const record *r = archive_record(a, i);
    print_csv_text(archive_string(a, r->program));
    print_csv_text(archive_string(a, r->function));
    printf(MODIFIER_FORMAT ",0x%016lx,%s,%s", r->modifier, r->code_hash, search_name(r->search),
           outcome_name(r->outcome));
#define AS_CELL(field) printf(",%lu", (uint64_t)r->field);
    NUMBER_FIELDS(AS_CELL)
    for (feature f = 0; f < FEATURE_COUNT; f++) printf(",%u", r->features.value[f]);
    putchar('\n');
  }
}

static json_t *record_to_json(const archive *a, const record *r) {
  json_t *object =
      json_pack("{so so so so ss ss}", "program", json_from_text(archive_string(a, r->program)),
                "function", json_from_text(archive_string(a, r->function)), "modifier",
                json_sprintf(MODIFIER_FORMAT, r->modifier), "code_hash",
                json_sprintf("0x%016lx", r->code_hash), "search", search_name(r->search), "outcome",
                outcome_name(r->outcome));
#define AS_MEMBER(field) json_object_set_new(object, #field, json_integer((json_int_t)r->field));
  NUMBER_FIELDS(AS_MEMBER)
  json_t *vector = json_object();
  for (feature f = 0; f < FEATURE_COUNT; f++)
    json_object_set_new(vector, feature_name(f), json_integer(r->features.value[f]));
  json_object_set_new(object, "features", vector);
  return object;
}

/* One record at a time: a tree of them all would take fifty times the archive's memory. */
static void print_json(const archive *a) {
  fputs("{\"version\": 1, \"llvm\": ", stdout);
  json_print_take(json_from_text(a->llvm_version));
  fputs(", \"cpu\": ", stdout);
  json_print_take(json_from_text(a->cpu));
  fputs(", \"records\": [", stdout);
  for (size_t i = 0; i < a->records->len; i++) {
    fputs(i ? ",\n" : "\n", stdout);
    json_print_take(record_to_json(a, archive_record(a, i)));
  }
  puts("\n]}");
}

bool command_dump(char **argv, GError **error) {
  static const struct {
    const char *name;
    void (*print)(const archive *a);
  } formats[] = {{"text", print_text}, {"csv", print_csv}, {"json", print_json}};
  g_autofree char *format = NULL;
  const GOptionEntry options[] = {
      {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, "text (default), csv or json", "NAME"}, {0}};
  const command_syntax syntax = {.operands = "ARCHIVE...",
                                 .summary = "Prints the records of archives.",
                                 .example = "jitune dump --format csv lua.archive > lua.csv",
                                 .options = options};
  g_auto(command_line) line = {0};
  if (!command_parse(&syntax, argv, &line, error)) return false;
  if (!line.operands[0]) return fail(error, "dump needs an archive");
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
    if (strcmp(format ? format : "text", formats[i].name) != 0) continue;
    g_autoptr(archive) a = archive_load((const char *const *)line.operands, error);
    if (a) formats[i].print(a);
    return a != NULL;
  }
  return fail(error, "unknown format '%s': use text, csv or json", format);
}
