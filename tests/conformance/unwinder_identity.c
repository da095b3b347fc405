// Exceptions must use libgcc's unwinder; libunwind exports functions of the same names.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unwind.h>

static void show_home(void *function) {
  Dl_info found;
  puts(dladdr(function, &found) ? basename(found.dli_fname) : "nowhere");
}

int main(void) {
  show_home(_Unwind_RaiseException);
  show_home(dlsym(RTLD_DEFAULT, "_Unwind_RaiseException"));
  show_home(dlsym(RTLD_DEFAULT, "_Unwind_Resume"));
}
