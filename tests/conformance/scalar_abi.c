// Structures by value and in register pairs, va_list and alloca in functions with hot loops.
#include <alloca.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct wide { long cell[5]; char tag[3]; };
struct mixed { double weight; int id; };
struct point { float x, y; };
struct box { struct point low; float high; };
struct span { const char *text; int length; };

static long weigh(int a, struct wide w, int b, int c, struct wide v, int d, int e, int f, int g) {
  long sum = a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + w.tag[2];
  for (int i = 0; i < 30; i++) sum += w.cell[i % 5]++ - v.cell[i % 5];
  return sum;
}

static struct mixed heavier(struct mixed m) { return (struct mixed){m.weight + 0.5, m.id + 1}; }
static struct point swap(struct point p) { return (struct point){p.y, p.x + 1}; }
static struct box grow(struct box b) { return (struct box){swap(b.low), b.high + 2}; }
static struct span rest(struct span s) { return s.length > 1 ? (struct span){s.text + 1, s.length - 1} : s; }

static double add_up(double first, int count, ...) {
  va_list list, again;
  va_start(list, count);
  va_copy(again, list);
  for (int i = 0; i < count; i++) first += i % 2 ? va_arg(list, double) : va_arg(list, long);
  first += va_arg(again, long);
  va_end(again);
  va_end(list);
  return first;
}

static long on_stack(int n, struct wide w) {
  char *older = memset(alloca(n), 1, n), *newer = memset(alloca(n + 3), 2, n + 3);
  long sum = weigh(1, w, 2, 3, w, 4, 5, 6, 7);
  for (int i = 0; i < n; i++) {
    int row[i + 1];
    for (int j = 0; j <= i; j++) row[j] = older[j] + newer[i];
    sum += row[i / 2];
  }
  return sum;
}

int main(void) {
  struct wide w = {{1, 2, 3, 4, 5}, "ab"};
  struct mixed m = {0, 0};
  struct box b = {{1, 2}, 3};
  struct span s = {"abcdefgh", 8};
  long sum = 0;
  double total = 0;
  for (int i = 0; i < 100000; i++) {
    w.cell[i % 5] += i;
    sum += weigh(i, w, 1, 2, w, 3, 4, 5, i) + on_stack(i % 7 + 1, w);
    total += add_up(0.5, 18, 1L, .5, 2L, .5, 3L, .5, 4L, .5, 5L, .5, 6L, .5, 7L, .5, 8L, .5, 9L, .25);
    m = heavier(m), b = grow(b), s = rest(s);
  }
  printf("%ld %ld %.2f %.1f %d %.0f %.0f %.0f %s\n", sum, w.cell[4], total, m.weight, m.id, b.low.x, b.low.y, b.high, s.text);
  return 0;
}
