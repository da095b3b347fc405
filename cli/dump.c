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

typedef char *spelling(const char *name);

/* Each of the archive's strings as a format writes it, made once rather than for each record. */
static char **names_new(const archive *a, spelling *spell) {
  char **names = g_new0(char *, a->strings->len + 1);
  for (unsigned i = 0; i < a->strings->len; i++) names[i] = spell(archive_string(a, i));
  return names;
}

/* With 83 numbers in a record, printf would take most of the time. */
static void print_number(const char *before, uint64_t value) {
  char digits[20], *end = digits + sizeof digits, *first = end;
  do *--first = (char)('0' + value % 10);
  while (value /= 10);
  fputs_unlocked(before, stdout);
  for (; first < end; first++) putchar_unlocked(*first);
}

/* A name must not break its line, or steer the terminal. */
static char *plain_name_new(const char *name) {
  char *plain = g_strdup(name);
  for (char *c = plain; *c; c++)
    if (g_ascii_iscntrl(*c)) *c = '?';
  return plain;
}

static void print_text(const archive *a) {
  g_auto(GStrv) names = names_new(a, plain_name_new);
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
    printf("  %s: %s\n", names[r->program], names[r->function]);
  }
}

/* A leading apostrophe keeps spreadsheets from running a name as a formula. */
static char *csv_name_new(const char *name) {
  g_autoptr(GString) cell = g_string_new(name);
  g_string_replace(cell, "\"", "\"\"", 0);
  char first = name[strspn(name, " ")];
  return g_strdup_printf("\"%s%s\"", first && strchr("=+-@\t\r\n", first) ? "'" : "", cell->str);
}

static void print_csv(const archive *a) {
  g_auto(GStrv) names = names_new(a, csv_name_new);
#define AS_HEADING(field) "," #field
  fputs("program,function,modifier,code_hash,search,outcome" NUMBER_FIELDS(AS_HEADING), stdout);
  for (feature f = 0; f < FEATURE_COUNT; f++) printf(",%s", feature_name(f));
  putchar('\n');
  for (size_t i = 0; i < a->records->len; i++) {
    const record *r = archive_record(a, i);
    printf("%s,%s," MODIFIER_FORMAT ",0x%016lx,%s,%s", names[r->program], names[r->function],
           r->modifier, r->code_hash, search_name(r->search), outcome_name(r->outcome));
#define AS_CELL(field) print_number(",", r->field);
    NUMBER_FIELDS(AS_CELL)
    for (feature f = 0; f < FEATURE_COUNT; f++) print_number(",", r->features.value[f]);
    putchar('\n');
  }
}

static char *json_name_new(const char *name) {
  json_auto_t *text = json_from_text(name);
  return json_dumps(text, JSON_ENCODE_ANY);
}

/* Only the names go through jansson: a tree for each record would take several times as long. */
static void print_json(const archive *a) {
  g_auto(GStrv) names = names_new(a, json_name_new);
  g_auto(GStrv) feature_keys = g_new0(char *, FEATURE_COUNT + 1);
  for (feature f = 0; f < FEATURE_COUNT; f++)
    feature_keys[f] =
        g_strdup_printf("%s\"%s\": ", f ? ", " : ", \"features\": {", feature_name(f));
  fputs("{\"version\": 1, \"llvm\": ", stdout);
  json_print_take(json_from_text(a->llvm_version));
  fputs(", \"cpu\": ", stdout);
  json_print_take(json_from_text(a->cpu));
  fputs(", \"records\": [", stdout);
  for (size_t i = 0; i < a->records->len; i++) {
    const record *r = archive_record(a, i);
    printf("%s\n{\"program\": %s, \"function\": %s, \"modifier\": \"" MODIFIER_FORMAT
           "\", \"code_hash\": \"0x%016lx\", \"search\": \"%s\", \"outcome\": \"%s\"",
           i ? "," : "", names[r->program], names[r->function], r->modifier, r->code_hash,
           search_name(r->search), outcome_name(r->outcome));
#define AS_MEMBER(field) print_number(", \"" #field "\": ", r->field);
    NUMBER_FIELDS(AS_MEMBER)
    for (feature f = 0; f < FEATURE_COUNT; f++) print_number(feature_keys[f], r->features.value[f]);
    fputs("}}", stdout);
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
