/* kernel.h: system calls that leave errno alone, which libc's do not. A failure is negative. */
#pragma once

static inline long kernel_call(long number, const long arguments[6]) {
  register long fourth __asm__("r10") = arguments[3];
  register long fifth __asm__("r8") = arguments[4];
  register long sixth __asm__("r9") = arguments[5];
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(fourth),
                     "r"(fifth), "r"(sixth)
                   : "rcx", "r11", "memory");
  return number;
}

#define KERNEL(number, ...) kernel_call(number, (const long[6]){__VA_ARGS__})
