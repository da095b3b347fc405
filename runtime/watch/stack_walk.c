#include "runtime/watch/stack_walk.h"

#include "runtime/guest/frames.h"

#include <libunwind.h>
#include <string.h>

/* Exported by libunwind for users with their own address spaces, but not declared in its header. */
int UNW_OBJ(dwarf_search_unwind_table)(unw_addr_space_t space, unw_word_t address,
                                       unw_dyn_info_t *table, unw_proc_info_t *found,
                                       int need_unwind_info, void *context);

struct stack_walker {
  unw_addr_space_t space;
  const stack_copy *stack;
  frames_row row; /* a search table of one row; libunwind reads it through read_memory */
};

static int find_procedure(unw_addr_space_t space, unw_word_t address, unw_proc_info_t *found,
                          int need_unwind_info, void *context) {
  stack_walker *w = context;
  uintptr_t start = 0;
  const uint8_t *entry = frames_find(address, &start);
  if (!entry) return -UNW_ENOINFO;
  w->row = (frames_row){(int32_t)start, (int32_t)(uintptr_t)entry};
  unw_dyn_info_t table = {.start_ip = SPACE_CODE,
                          .end_ip = SPACE_OWNERS,
                          .format = UNW_INFO_FORMAT_REMOTE_TABLE,
                          .u.rti = {.table_data = (uintptr_t)&w->row, .table_len = 1}};
  return UNW_OBJ(dwarf_search_unwind_table)(space, address, &table, found, need_unwind_info,
                                            context);
}

static bool covers(uintptr_t start, size_t size, uintptr_t address) {
  return size >= sizeof(unw_word_t) && address - start <= size - sizeof(unw_word_t);
}

static int read_memory(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int write,
                       void *context) {
  (void)space;
  const stack_walker *w = context;
  const void *from = NULL;
  if (covers(w->stack->stack_pointer, w->stack->size, address))
    from = w->stack->bytes + (address - w->stack->stack_pointer);
  else if (covers(SPACE_TABLES, SPACE_DATA - SPACE_TABLES, address) ||
           covers((uintptr_t)w, sizeof *w, address))
    from = (const void *)address;
  if (write || !from) return -UNW_EINVAL;
  memcpy(value, from, sizeof *value);
  return 0;
}

static int read_register(unw_addr_space_t space, unw_regnum_t number, unw_word_t *value, int write,
                         void *context) {
  (void)space;
  const stack_copy *stack = ((const stack_walker *)context)->stack;
  if (write) return -UNW_EREADONLYREG;
  switch (number) {
  case UNW_X86_64_RIP: *value = stack->instruction_pointer; return 0;
  case UNW_X86_64_RSP: *value = stack->stack_pointer; return 0;
  case UNW_X86_64_RBP: *value = stack->frame_pointer; return 0;
  default: return -UNW_EBADREG;
  }
}

static void keep_unwind_info(unw_addr_space_t space, unw_proc_info_t *info, void *context) {
  (void)space, (void)info, (void)context;
}

static int no_dynamic_list(unw_addr_space_t space, unw_word_t *list, void *context) {
  (void)space, (void)context;
  *list = 0;
  return -UNW_ENOINFO;
}

stack_walker *stack_walker_new(void) {
  unw_accessors_t accessors = {.find_proc_info = find_procedure,
                               .put_unwind_info = keep_unwind_info,
                               .get_dyn_info_list_addr = no_dynamic_list,
                               .access_mem = read_memory,
                               .access_reg = read_register};
  stack_walker *w = g_new0(stack_walker, 1);
  w->space = unw_create_addr_space(&accessors, 0);
  /* Under a code limit, addresses are used again. */
  if (w->space) unw_set_caching_policy(w->space, UNW_CACHE_NONE);
  return w;
}

bool stack_walker_step(stack_walker *w, stack_copy *stack) {
  w->stack = stack;
  unw_cursor_t cursor;
  uintptr_t start = 0;
  unw_word_t caller = 0, top = 0, frame_pointer = 0;
  /* Without a table libunwind would guess. */
  if (!frames_find(stack->instruction_pointer, &start) || !w->space ||
      unw_init_remote(&cursor, w->space, w) != 0 || unw_step(&cursor) < 0 ||
      unw_get_reg(&cursor, UNW_REG_IP, &caller) != 0 ||
      unw_get_reg(&cursor, UNW_REG_SP, &top) != 0 || top <= stack->stack_pointer ||
      top - stack->stack_pointer > stack->size)
    return false;
  unw_get_reg(&cursor, UNW_X86_64_RBP, &frame_pointer);
  size_t frame_size = top - stack->stack_pointer;
  *stack = (stack_copy){caller - 1, top, frame_pointer, stack->bytes + frame_size,
                        stack->size - frame_size};
  return true;
}
