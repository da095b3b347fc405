#include "core/level.h"
#include "train/client.h"
#include "train/protocol.h"
#include "train/server.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FALLBACK = 0x5555, CLIENTS = 4, REQUESTS = 300 };

typedef struct {
  char *folder;
  server *server;
  policy *client;
  int stderr_copy, warnings;
  pid_t serving;
} fixture;

static modifier echo(unsigned instructions, unsigned level) {
  return (modifier)instructions << 8 | level;
}

static policy_choice choose_echo(policy *self, const policy_query *query) {
  (void)self;
  modifier m = echo(query->features->value[FEATURE_INSTRUCTIONS], query->level);
  return (policy_choice){.plan = plan_from_modifier(m)};
}

static policy_choice choose_nonsense(policy *self, const policy_query *query) {
  (void)self;
  (void)query;
  return (policy_choice){.plan.modifier = ~(modifier)0};
}

static int set_up(void **state) {
  fixture *f = *state = g_new0(fixture, 1);
  f->folder = g_dir_make_tmp("server-XXXXXX", NULL);
  f->server = server_new(f->folder, NULL);
  plan fallback = plan_from_modifier(FALLBACK);
  f->client = client_take_fallback(f->folder, policy_new_constant(&fallback), NULL);
  f->stderr_copy = dup(STDERR_FILENO);
  f->warnings = memfd_create("warnings", 0);
  return dup2(f->warnings, STDERR_FILENO) < 0;
}

static void kill_server(fixture *f) {
  if (f->serving && kill(f->serving, SIGKILL) == 0) waitpid(f->serving, NULL, 0);
  f->serving = 0;
}

static int tear_down(void **state) {
  g_autofree fixture *f = *state;
  g_autofree char *folder = f->folder;
  dup2(f->stderr_copy, STDERR_FILENO);
  close(f->stderr_copy);
  close(f->warnings);
  kill_server(f);
  policy_free(f->client);
  server_free(f->server);
  return g_rmdir(folder);
}

static void serve(fixture *f, policy_choice (*choose)(policy *, const policy_query *)) {
  f->serving = fork();
  if (f->serving == 0) _exit(server_run(f->server, &(policy){.choose = choose}, -1, NULL));
}

static modifier ask(const fixture *f, unsigned instructions, unsigned level) {
  features vector = {.value[FEATURE_INSTRUCTIONS] = (uint16_t)instructions};
  return f->client->choose(f->client, &(policy_query){&vector, level, 1, NULL}).plan.modifier;
}

/* Each of several processes makes many requests, and checks that every answer is its own. */
static void assert_all_clients_get(const fixture *f, bool served) {
  pid_t children[CLIENTS];
  for (unsigned c = 0; c < CLIENTS; c++) {
    if ((children[c] = fork()) != 0) continue;
    for (unsigned i = c * REQUESTS; i < (c + 1) * REQUESTS; i++) {
      unsigned level = LEVEL_WARM + i % LEVEL_TOP;
      if (ask(f, i, level) != (served ? echo(i, level) : FALLBACK)) _exit(1);
    }
    _exit(0);
  }
  for (unsigned c = 0; c < CLIENTS; c++) {
    int status = -1;
    waitpid(children[c], &status, 0);
    assert_int_equal(status, 0);
  }
}

static void assert_one_warning(const fixture *f, const char *cause) {
  assert_all_clients_get(f, false);
  char text[1024] = "";
  ssize_t size = pread(f->warnings, text, sizeof text - 1, 0);
  assert_ptr_equal(strchr(text, '\n'), text + size - 1);
  assert_non_null(strstr(text, cause));
}

static void serves_several_processes_at_once(void **state) {
  fixture *f = *state;
  serve(f, choose_echo);
  assert_int_equal(ask(f, 7, LEVEL_HOT), echo(7, LEVEL_HOT));
  assert_all_clients_get(f, true);
  assert_int_equal(lseek(f->warnings, 0, SEEK_END), 0);
}

static void ignores_a_stale_reply(void **state) {
  fixture *f = *state;
  serve(f, choose_echo);
  g_autofree char *path = protocol_path_new(f->folder, LEVEL_HOT, PIPE_RESPONSES);
  int descriptor = protocol_open(path, O_WRONLY, NULL);
  assert_int_equal(write(descriptor, "left behind", 11), 11);
  close(descriptor);
  assert_int_equal(ask(f, 7, LEVEL_HOT), echo(7, LEVEL_HOT));
}

static void survives_a_missing_server(void **state) {
  fixture *f = *state;
  server_free(g_steal_pointer(&f->server));
  assert_one_warning(f, "No such file");
}

static void survives_a_server_that_dies(void **state) {
  fixture *f = *state;
  serve(f, choose_echo);
  assert_int_equal(ask(f, 7, LEVEL_HOT), echo(7, LEVEL_HOT));
  kill_server(f);
  server_free(g_steal_pointer(&f->server));
  assert_int_equal(ask(f, 7, LEVEL_HOT), FALLBACK);
  assert_one_warning(f, "no reply");
}

static void survives_a_silent_server(void **state) { assert_one_warning(*state, "500 ms"); }

static void survives_nonsense(void **state) {
  serve(*state, choose_nonsense);
  assert_one_warning(*state, "wider than 58 bits");
}

static void refuses_a_folder_that_is_served(void **state) {
  const fixture *f = *state;
  g_autoptr(GError) error = NULL;
  assert_null(server_new(f->folder, &error));
  assert_non_null(strstr(error->message, "another jitune"));
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
  const struct CMUnitTest tests[] = {
      TEST(serves_several_processes_at_once), TEST(ignores_a_stale_reply),
      TEST(survives_a_missing_server),        TEST(survives_a_server_that_dies),
      TEST(survives_a_silent_server),         TEST(survives_nonsense),
      TEST(refuses_a_folder_that_is_served)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
