// A generated XML document, for the drivers of XML parsers.
#include "driver.h"

static void write_section(FILE *out, int depth) {
  static const char *const words[] = {"plain",   "of",     "caf\xc3\xa9", "&amp;",
                                      "measure", "&#233;", "the",         "\n"};
  fprintf(out, "<section id=\"s%u\" m:weight='%u.5'>\n", below(100000), below(500));
  for (int children = 2 + below(5); children--;) switch (below(depth ? 8 : 4)) {
    case 0:
      fprintf(out, "<m:item%u count=\"%u\" note=\"a &lt; b\"/>", below(40), below(1000));
      break;
    case 1:
      fputs(below(2) ? "<!-- checked by hand -->" : "<![CDATA[if (a[i] < b) c &= 1;]]>", out);
      break;
    case 2:
    case 3:
      fputs("<p>", out);
      for (int left = below(40); left--;) fprintf(out, "%s ", words[below(8)]);
      fputs("</p>\n", out);
      break;
    default: write_section(out, depth - 1);
    }
  fputs("</section>\n", out);
}

// About 200 KB of nested elements, attributes, references and text.
static char *catalog(size_t *size) {
  char *text;
  FILE *out = open_memstream(&text, size);
  fputs("<?xml version=\"1.0\"?>\n<catalog xmlns:m=\"urn:measures\">\n", out);
  while (ftell(out) < 200000) write_section(out, 4);
  fputs("</catalog>\n", out);
  fclose(out);
  return text;
}
