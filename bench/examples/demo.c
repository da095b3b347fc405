/* A little of everything that programs do: sorting, hashing, parsing, interpreting, searching,
 * compressing and number crunching. Each part prints a checksum. An argument repeats it all. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t seed = 88172645463325252u;

static uint32_t random_below(uint32_t limit) {
  seed ^= seed << 13;
  seed ^= seed >> 7;
  seed ^= seed << 17;
  return (uint32_t)((seed >> 32) * limit >> 32);
}

static uint64_t mix(uint64_t sum, uint64_t value) { return (sum ^ value) * 1099511628211u; }

/* Sorting */

static void insertion_sort(int *items, int count) {
  for (int i = 1; i < count; i++) {
    int item = items[i], at = i;
    for (; at > 0 && items[at - 1] > item; at--) items[at] = items[at - 1];
    items[at] = item;
  }
}

static void quick_sort(int *items, int count) {
  while (count > 12) {
    int pivot = items[count / 2], low = 0, high = count - 1;
    while (low <= high) {
      while (items[low] < pivot) low++;
      while (items[high] > pivot) high--;
      if (low > high) break;
      int moved = items[low];
      items[low++] = items[high];
      items[high--] = moved;
    }
    quick_sort(items, high + 1);
    items += low;
    count -= low;
  }
  insertion_sort(items, count);
}

static void radix_sort(int *items, int *spare, int count) {
  for (int shift = 0; shift < 32; shift += 8) {
    int starts[257] = {0};
    for (int i = 0; i < count; i++) starts[(items[i] >> shift & 255) + 1]++;
    for (int digit = 0; digit < 256; digit++) starts[digit + 1] += starts[digit];
    for (int i = 0; i < count; i++) spare[starts[items[i] >> shift & 255]++] = items[i];
    memcpy(items, spare, count * sizeof *items);
  }
}

static int binary_search(const int *items, int count, int wanted) {
  int low = 0;
  while (count > 1) {
    int half = count / 2;
    low += items[low + half] <= wanted ? half : 0;
    count -= half;
  }
  return low;
}

static uint64_t sorting(void) {
  enum { COUNT = 60000 };
  static int items[COUNT], copy[COUNT], spare[COUNT];
  for (int i = 0; i < COUNT; i++) items[i] = copy[i] = (int)random_below(1 << 30);
  quick_sort(items, COUNT);
  radix_sort(copy, spare, COUNT);
  uint64_t sum = memcmp(items, copy, sizeof items) == 0;
  for (int i = 0; i < COUNT; i++) sum = mix(sum, binary_search(items, COUNT, spare[i] ^ i << 14));
  return sum;
}

/* Text: counting words, and measuring how far apart they are */

enum { TEXT_SIZE = 300000, SLOTS = 1 << 15 };
static unsigned char text[TEXT_SIZE + 8];

static void write_text(void) {
  static const char *const syllables[] = {"an", "ti", "co", "mer", "lu", "sta", "e", "ron", "pi"};
  for (int at = 0; at < TEXT_SIZE;) {
    for (const char *letter = syllables[random_below(9)]; *letter;) text[at++] = *letter++;
    if (random_below(5) < 2) text[at++] = ' ';
  }
}

typedef struct {
  const unsigned char *start;
  int length, uses;
} word;

static uint32_t hash_word(const word *w) {
  uint32_t hash = 2166136261u;
  for (int i = 0; i < w->length; i++) hash = (hash ^ w->start[i]) * 16777619u;
  return hash;
}

static word *find_slot(word *table, const word *w) {
  for (uint32_t at = hash_word(w);; at++) {
    word *slot = &table[at % SLOTS];
    if (!slot->uses || (slot->length == w->length && !memcmp(slot->start, w->start, w->length)))
      return slot;
  }
}

static int smallest(int a, int b, int c) { return a < b ? (a < c ? a : c) : (b < c ? b : c); }

static int edit_distance(const unsigned char *a, const unsigned char *b, int length) {
  int row[65];
  for (int j = 0; j <= length; j++) row[j] = j;
  for (int i = 1; i <= length; i++) {
    int diagonal = row[0]++;
    for (int j = 1; j <= length; j++) {
      int best = smallest(row[j] + 1, row[j - 1] + 1, diagonal + (a[i - 1] != b[j - 1]));
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row[length];
}

static int matches(const char *pattern, const unsigned char *at, const unsigned char *end) {
  if (*pattern == '*')
    return matches(pattern + 1, at, end) || (at < end && matches(pattern, at + 1, end));
  if (!*pattern || at == end) return !*pattern && at == end;
  return (*pattern == '?' || *pattern == *at) && matches(pattern + 1, at + 1, end);
}

static uint64_t words(void) {
  static word table[SLOTS];
  memset(table, 0, sizeof table);
  write_text();
  uint64_t sum = 0;
  for (int at = 0; at < TEXT_SIZE; at++) {
    word w = {text + at, 0, 0};
    while (at < TEXT_SIZE && text[at] != ' ') at++, w.length++;
    word *slot = find_slot(table, &w);
    if (!slot->uses) *slot = w;
    sum = mix(sum, ++slot->uses + matches("*a?*r*o*", w.start, w.start + w.length));
  }
  for (int at = 0; at < 40000; at += 64)
    sum = mix(sum, edit_distance(text + at, text + at + 64, 48));
  return sum;
}

/* Compression and checksums */

static int common_length(const unsigned char *a, const unsigned char *b, int limit) {
  int length = 0;
  while (length < limit && a[length] == b[length]) length++;
  return length;
}

static int pack(unsigned char *out) {
  int latest[4096] = {0}, size = 0;
  for (int at = 0; at < TEXT_SIZE;) {
    int *slot =
        &latest[(text[at] * 961 + text[at + 1] * 31 + text[at + 2] + text[at + 3] * 7) % 4096];
    int back = at - *slot, room = TEXT_SIZE - at < 127 ? TEXT_SIZE - at : 127;
    int length = back > 0 && back < 65536 ? common_length(text + *slot, text + at, room) : 0;
    *slot = at;
    if (length < 4) {
      out[size++] = text[at++];
      continue;
    }
    out[size++] = 128 | length;
    out[size++] = back >> 8;
    out[size++] = back & 255;
    at += length;
  }
  return size;
}

static void unpack(const unsigned char *in, int size, unsigned char *out) {
  for (const unsigned char *end = in + size; in < end;) {
    int code = *in++;
    if (code < 128) {
      *out++ = code;
      continue;
    }
    int back = in[0] << 8 | in[1];
    for (in += 2; code > 128; code--, out++) *out = out[-back];
  }
}

static uint32_t crc32(const unsigned char *bytes, int size) {
  uint32_t crc = ~0u;
  for (int i = 0; i < size; i++) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320u : 0);
  }
  return ~crc;
}

static uint64_t compression(void) {
  static unsigned char packed[TEXT_SIZE], unpacked[TEXT_SIZE];
  int size = pack(packed);
  unpack(packed, size, unpacked);
  return mix(crc32(packed, size), crc32(unpacked, TEXT_SIZE));
}

/* A compiler from formulas to stack code, and its interpreter */

enum { PUSH, VARIABLE, ADD, SUBTRACT, MULTIPLY, XOR, NEGATE, STOP };
typedef struct {
  const char *next;
  unsigned char code[4096];
  int size;
} compiler;

static char *write_formula(char *out, int depth) {
  if (depth == 0 || random_below(8) == 0) {
    *out++ = "x123456789xx"[random_below(12)];
    return out;
  }
  if (random_below(6) == 0) *out++ = '-';
  *out++ = '(';
  out = write_formula(out, depth - 1);
  *out++ = "+-*^"[random_below(4)];
  out = write_formula(out, depth - 1);
  *out++ = ')';
  return out;
}

static void parse_sum(compiler *c);

static void parse_atom(compiler *c) {
  char token = *c->next++;
  if (token == '(') {
    parse_sum(c);
    c->next++;
  } else if (token == '-') {
    parse_atom(c);
    c->code[c->size++] = NEGATE;
  } else if (token == 'x') {
    c->code[c->size++] = VARIABLE;
  } else {
    c->code[c->size++] = PUSH;
    c->code[c->size++] = token - '0';
  }
}

static void parse_product(compiler *c) {
  for (parse_atom(c); *c->next == '*'; c->code[c->size++] = MULTIPLY) {
    c->next++;
    parse_atom(c);
  }
}

static void parse_sum(compiler *c) {
  for (parse_product(c); *c->next && *c->next != ')';) {
    char token = *c->next++;
    parse_product(c);
    c->code[c->size++] = token == '+' ? ADD : token == '-' ? SUBTRACT : XOR;
  }
}

static uint32_t interpret(const unsigned char *code, uint32_t x) {
  uint32_t stack[32], *top = stack;
  for (;;) {
    switch (*code++) {
    case PUSH: *++top = *code++; break;
    case VARIABLE: *++top = x; break;
    case ADD: top--, top[0] += top[1]; break;
    case SUBTRACT: top--, top[0] -= top[1]; break;
    case MULTIPLY: top--, top[0] *= top[1]; break;
    case XOR: top--, top[0] ^= top[1]; break;
    case NEGATE: *top = -*top; break;
    default: return *top;
    }
  }
}

static uint64_t formulas(void) {
  uint64_t sum = 0;
  for (int i = 0; i < 600; i++) {
    char formula[2048];
    *write_formula(formula, 7) = 0;
    compiler c = {.next = formula};
    parse_sum(&c);
    c.code[c.size] = STOP;
    for (uint32_t x = 0; x < 25; x++) sum = mix(sum, interpret(c.code, x));
  }
  return sum;
}

/* A balanced tree */

typedef struct node {
  struct node *child[2];
  uint32_t key, priority;
} node;

static node *rotate(node *root, int side) {
  node *risen = root->child[side];
  root->child[side] = risen->child[!side];
  risen->child[!side] = root;
  return risen;
}

static node *insert(node *root, node *added) {
  if (!root) return added;
  int side = added->key > root->key;
  root->child[side] = insert(root->child[side], added);
  return root->child[side]->priority > root->priority ? rotate(root, side) : root;
}

static uint64_t fold(const node *root, uint64_t (*combine)(uint64_t, uint64_t), uint64_t sum) {
  return root
             ? fold(root->child[1], combine, combine(fold(root->child[0], combine, sum), root->key))
             : sum;
}

static uint64_t trees(void) {
  static node nodes[25000];
  node *root = NULL;
  for (int i = 0; i < 25000; i++) {
    nodes[i].child[0] = nodes[i].child[1] = NULL;
    nodes[i].key = random_below(1 << 30);
    nodes[i].priority = random_below(1 << 30);
    root = insert(root, &nodes[i]);
  }
  return fold(root, mix, 0);
}

/* Searching: shortest paths over a grid, and queens on a board */

enum { SIDE = 200, CELLS = SIDE * SIDE };
typedef struct {
  uint64_t items[4 * CELLS];
  int count;
} heap;

static void heap_push(heap *h, uint64_t item) {
  int at = h->count++;
  for (; at > 0 && h->items[(at - 1) / 2] > item; at = (at - 1) / 2)
    h->items[at] = h->items[(at - 1) / 2];
  h->items[at] = item;
}

static uint64_t heap_pop(heap *h) {
  uint64_t first = h->items[0], last = h->items[--h->count];
  int at = 0;
  for (int child = 1; child < h->count; at = child, child = 2 * at + 1) {
    child += child + 1 < h->count && h->items[child + 1] < h->items[child];
    if (last <= h->items[child]) break;
    h->items[at] = h->items[child];
  }
  h->items[at] = last;
  return first;
}

static uint64_t shortest_path(const unsigned char *cost) {
  static heap open;
  static uint32_t distance[CELLS];
  memset(distance, 255, sizeof distance);
  for (heap_push(&open, distance[0] = 0); open.count;) {
    uint64_t item = heap_pop(&open);
    int cell = (int)(item & 0xffffffff), x = cell % SIDE;
    int neighbours[] = {x ? cell - 1 : -1, x < SIDE - 1 ? cell + 1 : -1, cell - SIDE, cell + SIDE};
    for (int i = 0; i < 4; i++) {
      int next = neighbours[i];
      if (next < 0 || next >= CELLS || (item >> 32) + cost[next] >= distance[next]) continue;
      distance[next] = (uint32_t)(item >> 32) + cost[next];
      heap_push(&open, (uint64_t)distance[next] << 32 | next);
    }
  }
  return distance[CELLS - 1];
}

static unsigned queens(unsigned free_columns, unsigned left, unsigned right) {
  unsigned count = !free_columns;
  for (unsigned open = free_columns & ~(left | right); open; open &= open - 1) {
    unsigned column = open & -open;
    count += queens(free_columns ^ column, (left | column) << 1, (right | column) >> 1);
  }
  return count;
}

static uint64_t searching(void) {
  static unsigned char cost[CELLS];
  for (int i = 0; i < CELLS; i++) cost[i] = 1 + random_below(9);
  return mix(shortest_path(cost), queens((1 << 11) - 1, 0, 0));
}

/* Numbers. The floating-point sums are exact, so every compiler gives the same ones. */

enum { ORDER = 192 };

static void multiply(double (*restrict out)[ORDER], double (*a)[ORDER], double (*b)[ORDER]) {
  for (int i = 0; i < ORDER; i++)
    for (int k = 0; k < ORDER; k++)
      for (int j = 0; j < ORDER; j++) out[i][j] += a[i][k] * b[k][j];
}

static void blur(unsigned char *restrict out, const unsigned char *in, int width, int height) {
  for (int y = 1; y < height - 1; y++)
    for (int at = y * width + 1; at < (y + 1) * width - 1; at++)
      out[at] = (in[at - width] + in[at - 1] + 4 * in[at] + in[at + 1] + in[at + width]) / 8;
}

static int count_primes(int limit) {
  char *composite = calloc(limit, 1);
  int count = 0;
  for (int n = 2; n < limit; n++) {
    if (composite[n]) continue;
    count++;
    for (long multiple = (long)n * n; multiple < limit; multiple += n) composite[multiple] = 1;
  }
  free(composite);
  return count;
}

static uint64_t power_modulo(uint64_t base, uint64_t exponent, uint64_t modulus) {
  uint64_t result = 1;
  for (; exponent; exponent /= 2, base = base * base % modulus)
    if (exponent % 2) result = result * base % modulus;
  return result;
}

static uint64_t numbers(void) {
  static double a[ORDER][ORDER], product[ORDER][ORDER];
  static unsigned char image[TEXT_SIZE];
  for (int i = 0; i < ORDER * ORDER; i++) a[i / ORDER][i % ORDER] = random_below(64) / 8.0;
  multiply(product, a, a);
  for (int pass = 0; pass < 10; pass++) {
    blur(image, text, 600, TEXT_SIZE / 600);
    blur(text, image, 600, TEXT_SIZE / 600);
  }
  uint64_t sum = mix((uint64_t)product[7][9] + image[12345], count_primes(700000));
  for (uint64_t n = 1000001; n < 1030000; n += 2) sum = mix(sum, power_modulo(2, n - 1, n));
  return sum;
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    uint64_t (*run)(void);
  } parts[] = {{"sorting", sorting},   {"words", words}, {"compression", compression},
               {"formulas", formulas}, {"trees", trees}, {"searching", searching},
               {"numbers", numbers}};
  enum { PARTS = sizeof parts / sizeof *parts };
  uint64_t sums[PARTS] = {0};
  for (int rounds = argc > 1 ? atoi(argv[1]) : 12; rounds > 0; rounds--)
    for (int i = 0; i < PARTS; i++) sums[i] = mix(sums[i], parts[i].run());
  for (int i = 0; i < PARTS; i++)
    printf("%-12s %016llx\n", parts[i].name, (unsigned long long)sums[i]);
  return 0;
}
