#include "core/archive.h"
#include "core/archive_merge.h"
#include "core/file.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum { FILE_HEADER_SIZE = 32, BATCH_HEADER_SIZE = 24 };

static int make_path(void **state) {
  return close(g_file_open_tmp("archive-XXXXXX", (char **)state, NULL));
}

static int remove_path(void **state) {
  g_autofree char *path = *state;
  return g_remove(path);
}

static void append(const char *path, const char *program, const char *function, uint64_t calls) {
  g_autoptr(archive_writer) w = archive_writer_new(path, "znver5", NULL);
  assert_non_null(w);
  archive *a = archive_writer_contents(w);
  record r = {.modifier = MODIFIER_O2, .calls = calls};
  r.program = archive_intern(a, program);
  r.function = archive_intern(a, function);
  g_array_append_val(a->records, r);
  assert_true(archive_writer_commit(w, NULL));
}

static char *contents_new(const char *path, size_t *size) {
  return g_bytes_unref_to_data(file_read(path, NULL), size);
}

static void assert_refused(const char *bytes, size_t size, const char *cause) {
  g_autoptr(archive) a = archive_new();
  g_autoptr(GError) error = NULL;
  assert_false(archive_decode(a, bytes, size, "x.archive", &error));
  assert_non_null(strstr(error->message, "x.archive"));
  assert_non_null(strstr(error->message, cause));
}

static void reseal_batch(char *bytes, size_t start, size_t end) {
  uint64_t checksum = XXH3_64bits_withSeed(bytes + start + 8, end - start - 8, start);
  memcpy(bytes + start, &checksum, sizeof checksum);
}

static void resumes_and_merges(void **state) {
  append(*state, "lua", "main", 1);
  append(*state, "lua", "step", 2);
  g_autoptr(archive) a = archive_new();
  archive_intern(a, "step");
  size_t size = 0;
  g_autofree char *bytes = contents_new(*state, &size);
  assert_true(archive_decode(a, bytes, size, "x", NULL));
  assert_int_equal(a->records->len, 2);
  assert_int_equal(a->strings->len, 3);
  assert_string_equal(a->cpu, "znver5");
  assert_string_equal(archive_string(a, archive_record(a, 1)->program), "lua");
  assert_string_equal(archive_string(a, archive_record(a, 1)->function), "step");
  assert_int_equal(archive_record(a, 1)->calls, 2);
}

static void merges_many_records_once(void **state) {
  enum { COUNT = 10000 };
  append(*state, "lua", "main", 1);
  g_autoptr(archive) more = archive_new();
  record r = {.modifier = MODIFIER_O2, .function = archive_intern(more, "main")};
  r.program = archive_intern(more, "lua");
  for (unsigned i = 0; i < 2 * COUNT; i++) {
    r.calls = i % COUNT + 1;
    g_array_append_val(more->records, r);
  }
  for (int round = 0; round < 2; round++) {
    g_autoptr(archive_writer) w = archive_writer_new(*state, "znver5", NULL);
    archive_merge(archive_writer_contents(w), more);
    assert_true(archive_writer_commit(w, NULL));
    g_autoptr(archive) a = archive_load((const char *[]){*state, NULL}, NULL);
    assert_int_equal(a->records->len, COUNT);
    for (unsigned i = 0; i < COUNT; i++) assert_int_equal(archive_record(a, i)->calls, i + 1);
    assert_string_equal(archive_string(a, archive_record(a, COUNT - 1)->function), "main");
  }
}

static void detects_every_cut_and_flip(void **state) {
  append(*state, "lua", "main", 1);
  append(*state, "lua", "step", 2);
  size_t size = 0;
  g_autofree char *bytes = contents_new(*state, &size);
  for (size_t i = 0; i < size; i++) {
    assert_refused(bytes, i, i < 8 ? "not a jitune archive" : "cut short");
    bytes[i] ^= 4;
    assert_refused(bytes, size, i < 8 ? "not a" : i < 16 ? "version" : "corrupt");
    bytes[i] ^= 4;
  }
}

static void drops_the_batch_of_a_killed_writer(void **state) {
  append(*state, "lua", "main", 1);
  size_t size = 0;
  g_autofree char *before = contents_new(*state, &size);
  append(*state, "lua", "lost", 2);
  g_autofree char *torn = contents_new(*state, &size);
  memcpy(torn, before, FILE_HEADER_SIZE);
  assert_true(file_write(*state, torn, size - 100, NULL));
  append(*state, "lua", "kept", 3);
  g_autoptr(archive) a = archive_load((const char *[]){*state, NULL}, NULL);
  assert_int_equal(a->records->len, 2);
  assert_string_equal(archive_string(a, archive_record(a, 1)->function), "kept");
}

static void refuses_a_second_writer(void **state) {
  g_autoptr(archive_writer) first = archive_writer_new(*state, "cpu", NULL);
  g_autoptr(GError) error = NULL;
  assert_non_null(first);
  assert_null(archive_writer_new(*state, "cpu", &error));
  assert_non_null(strstr(error->message, "another jitune"));
}

static void names_a_mismatch(void **state) {
  archive_writer_free(archive_writer_new(*state, "cpu", NULL));
  const char *cases[][2] = {
      {"gvn", "step table"}, {"type_i64", "feature table"}, {JITUNE_LLVM_VERSION, "LLVM"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    size_t size = 0;
    g_autofree char *bytes = contents_new(*state, &size);
    *(char *)memmem(bytes, size, cases[i][0], strlen(cases[i][0])) = '9';
    reseal_batch(bytes, FILE_HEADER_SIZE, size);
    assert_refused(bytes, size, cases[i][1]);
  }
}

static void validates_records(void **state) {
  static const struct {
    size_t offset;
    const char *field;
  } cases[] = {{offsetof(record, modifier) + 7, "modifier"},
               {offsetof(record, program), "program"},
               {offsetof(record, function), "function"},
               {offsetof(record, level), "level"},
               {offsetof(record, outcome), "outcome"},
               {offsetof(record, search), "search"},
               {offsetof(record, features.value[FEATURE_LEAF]), "leaf"}};
  append(*state, "p", "f", 1);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    size_t size = 0;
    g_autofree char *bytes = contents_new(*state, &size);
    bytes[size - sizeof(record) + cases[i].offset] = 100;
    reseal_batch(bytes, size - sizeof(record) - sizeof "p\0f" - BATCH_HEADER_SIZE, size);
    assert_refused(bytes, size, cases[i].field);
  }
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, make_path, remove_path)
  const struct CMUnitTest tests[] = {
      TEST(resumes_and_merges),         TEST(merges_many_records_once),
      TEST(detects_every_cut_and_flip), TEST(drops_the_batch_of_a_killed_writer),
      TEST(refuses_a_second_writer),    TEST(names_a_mismatch),
      TEST(validates_records)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
