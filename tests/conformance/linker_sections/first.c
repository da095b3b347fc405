// Tables that the linker gathers from several files, and the symbols that it defines itself.
#include <stdio.h>

struct entry { const char *name; int weight; };
#define ENTRY(name, weight) \
  __attribute__((used, section("entries"))) static const struct entry name = {#name, weight}
ENTRY(one, 1);
ENTRY(two, 2);
extern const struct entry __start_entries[], __stop_entries[];
extern const char __start_nothing[] __attribute__((weak));
extern char __executable_start, etext, edata, end, __bss_start;

static void early(void) { puts("init_array"); }
static void old_style(void) { puts("fini_array"); }
__attribute__((used, section(".init_array"))) static void (*run_early)(void) = early;
__attribute__((used, section(".fini_array"))) static void (*run_late)(void) = old_style;

int filled = 1, zeroed;

int main(void) {
  for (const struct entry *e = __start_entries; e < __stop_entries; e++)
    printf("%s %d\n", e->name, e->weight);
  char *volatile marks[] = {&__executable_start, (char *)main, &etext, (char *)&filled, &edata,
                            &__bss_start, (char *)&zeroed, &end};
  for (int i = 0; i < 7; i++) printf("%d", marks[i] <= marks[i + 1]);
  printf(" %d\n", __start_nothing == NULL);
}
