#include "runtime/limit/pool.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>

#include <cmocka.h>

enum { PAGES = 256, BYTES = PAGES * SPACE_PAGE, BLOCKS = 40 };

static unsigned pages_in_memory(void *start) {
  unsigned char present[PAGES];
  assert_int_equal(mincore(start, BYTES, present), 0);
  unsigned count = 0;
  for (size_t i = 0; i < PAGES; i++) count += present[i] & 1U;
  return count;
}

static void expect_bytes(arena block, uint8_t value) {
  for (uintptr_t at = block.next; at < block.end; at += SPACE_GRANULE / 2)
    assert_int_equal(*(const uint8_t *)at, value);
}

static void blocks_keep_apart_and_pages_go_back(void **state) {
  (void)state;
  void *start = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pool p = pool_over((arena){(uintptr_t)start, (uintptr_t)start + BYTES});
  g_autoptr(GRand) dice = g_rand_new_with_seed(1);
  arena blocks[BLOCKS] = {0};
  for (unsigned turn = 0; turn < 5000; turn++) {
    uint8_t i = (uint8_t)g_rand_int_range(dice, 0, BLOCKS);
    expect_bytes(blocks[i], i);
    pool_give(&p, blocks[i]);
    size_t size = (size_t)g_rand_int_range(dice, 1, 6000);
    blocks[i] = pool_take(&p, 2 * size);
    pool_trim(&p, &blocks[i], (arena){blocks[i].next + size, blocks[i].end});
    assert_true(blocks[i].end > blocks[i].next + size);
    expect_bytes(blocks[i], 0);
    memset((void *)blocks[i].next, i, blocks[i].end - blocks[i].next);
  }
  assert_true(pages_in_memory(start) > 0);
  assert_int_equal(pool_take(&p, BYTES).end, 0);
  for (unsigned i = 0; i < BLOCKS; i++) pool_give(&p, blocks[i]);
  assert_int_equal(pages_in_memory(start), 0);
  assert_int_equal(pool_take(&p, BYTES).next, (uintptr_t)start);
  g_array_unref(p.free);
  munmap(start, BYTES);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(blocks_keep_apart_and_pages_go_back)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
