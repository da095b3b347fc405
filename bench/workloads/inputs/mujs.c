// Runs a script, then prints what its function `round` returns. Usage: mujs SCRIPT ROUNDS
#include "mujs.h"
#include "driver.h"

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  js_State *state = js_newstate(NULL, NULL, JS_STRICT);
  if (js_dofile(state, argv[1])) return 1;
  for (int rounds = atoi(argv[2]); rounds--;) {
    js_getglobal(state, "round");
    js_pushundefined(state);
    if (js_pcall(state, 0)) return 1;
    puts(js_tostring(state, -1));
    js_pop(state, 1);
  }
  js_freestate(state);
  return 0;
}
