// Parses a document in chunks, with and without namespaces. Usage: expat ROUNDS
#include "expat.h"
#include "catalog.h"

struct tally {
  unsigned depth, elements, sum;
};

static void on_start(void *data, const char *name, const char **attributes) {
  struct tally *tally = data;
  tally->elements++;
  tally->sum = tally->sum * 31 + ++tally->depth + strlen(name);
  for (; *attributes; attributes += 2)
    tally->sum = fold(tally->sum, attributes[1], strlen(attributes[1]));
}

static void on_end(void *data, const char *name) { ((struct tally *)data)->depth--; }

static void on_text(void *data, const char *text, int length) {
  if (length) ((struct tally *)data)->sum += length * (unsigned char)text[0];
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  size_t size;
  char *text = catalog(&size);
  for (int rounds = atoi(argv[1]); rounds--;) {
    struct tally tally = {0};
    XML_Parser parser = rounds % 2 ? XML_ParserCreateNS(NULL, '|') : XML_ParserCreate(NULL);
    XML_SetHashSalt(parser, 1);
    XML_SetUserData(parser, &tally);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    for (size_t at = 0, chunk = 1000 + below(8000); at < size; at += chunk) {
      int last = size - at <= chunk;
      if (!XML_Parse(parser, text + at, last ? size - at : chunk, last)) return 1;
    }
    printf("%u %08x\n", tally.elements, tally.sum);
    XML_ParserFree(parser);
  }
  return 0;
}
