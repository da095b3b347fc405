#include "bench/html.h"

#include <math.h>
#include <string.h>

enum { BAR_PIXELS = 90, LONG_NAME = 24 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>jitune report</title>\n<style>\n"
    ":root{--ink:#1c2430;--dim:#5d6878;--rule:#dfe3e8;--paper:#fff}\n"
    "@media(prefers-color-scheme:dark){"
    ":root{--ink:#e4e8ee;--dim:#9aa5b4;--rule:#343c48;--paper:#161b22}}\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:var(--ink);background:var(--paper);"
    "max-width:1080px;margin:2em auto;padding:0 1em}\n"
    "h2{margin:2em 0 .3em;border-bottom:1px solid var(--rule);overflow-wrap:anywhere}\n"
    "h3{margin:1.6em 0 .2em}p{color:var(--dim);margin:.3em 0 .7em}\n"
    ".chart{width:100%;font-size:13px}.chart text{fill:var(--dim)}\n"
    ".chart .label{fill:var(--ink);stroke:var(--paper);stroke-width:3;paint-order:stroke}\n"
    ".grid{stroke:var(--rule)}.leader{stroke:var(--dim)}\n"
    ".legend{text-align:center}.legend span{margin:0 .7em;display:inline-block}\n"
    "summary{cursor:pointer}code{white-space:nowrap}tbody tr:hover{background:#8882}\n"
    ".scroll{max-height:34em;overflow:auto;margin-bottom:1em}\n"
    "table{border-collapse:collapse;width:100%;font-size:13px;font-variant-numeric:tabular-nums}\n"
    "td,th{padding:3px 8px;border-bottom:1px solid var(--rule);text-align:left}\n"
    "td.long{min-width:15em;overflow-wrap:anywhere}\n"
    "td[data-value]{text-align:right;white-space:nowrap}\n"
    "th{position:sticky;top:0;background:var(--paper);vertical-align:bottom}\n"
    "th button{all:unset;cursor:pointer}th button:focus-visible{outline:2px solid}\n"
    "th button::after{content:'\\a0\\2195';color:var(--dim);font-weight:normal}\n"
    "th[aria-sort=ascending] button::after{content:'\\a0\\2191'}\n"
    "th[aria-sort=descending] button::after{content:'\\a0\\2193'}\n"
    "</style></head><body>\n<h1>jitune report</h1>\n";

/* Numbers sort from the largest first, text from A; empty cells stay last. */
static const char tail[] =
    "<script>\n"
    "for (const th of document.querySelectorAll('th')) {\n"
    "  const body = th.closest('table').tBodies[0], cell = row => row.cells[th.cellIndex];\n"
    "  const numeric = [...body.rows].some(row => 'value' in cell(row).dataset);\n"
    "  if (numeric) th.style.textAlign = 'right';\n"
    "  th.onclick = () => {\n"
    "    const down = th.ariaSort ? th.ariaSort == 'ascending' : numeric, sign = down ? -1 : 1;\n"
    "    for (const other of th.parentNode.cells) other.ariaSort = null;\n"
    "    th.ariaSort = down ? 'descending' : 'ascending';\n"
    "    const order = (a, b) => !a.textContent - !b.textContent || sign * (numeric\n"
    "      ? a.dataset.value - b.dataset.value : a.textContent.localeCompare(b.textContent));\n"
    "    body.replaceChildren(...[...body.rows].sort((a, b) => order(cell(a), cell(b))));\n"
    "  };\n"
    "}\n"
    "</script></body></html>\n";

GString *html_page_new(void) { return g_string_new(head); }

void html_page_end(GString *page) { g_string_append(page, tail); }

void html_printf(GString *page, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
  va_end(arguments);
  g_autofree char *valid = g_utf8_make_valid(markup, -1);
  g_string_append(page, valid);
}

void html_table_begin(GString *page, const char *headings) {
  g_auto(GStrv) names = g_strsplit(headings, "|", -1);
  html_printf(page, "<div class=\"scroll\"><table><thead><tr>");
  for (char **name = names; *name; name++) html_printf(page, "<th><button>%s</button></th>", *name);
  html_printf(page, "</tr></thead><tbody>");
}

void html_row(GString *page) { html_printf(page, "\n<tr>"); }

void html_text_cell(GString *page, const char *text) { html_printf(page, "<td>%s</td>", text); }

void html_name_cell(GString *page, const char *name) {
  html_printf(page, strlen(name) > LONG_NAME ? "<td class=\"long\">%s</td>" : "<td>%s</td>", name);
}

void html_code_cell(GString *page, const char *code) {
  html_printf(page, "<td><code>%s</code></td>", code);
}

void html_number_cell(GString *page, double value, int decimals) {
  if (isfinite(value))
    g_string_append_printf(page, "<td data-value=\"%g\">%.*f</td>", value, decimals, value);
  else
    html_text_cell(page, "");
}

void html_bar_cell(GString *page, double percent, double longest, bool more_is_better) {
  if (isnan(percent)) {
    html_text_cell(page, "");
    return;
  }
  double share = longest > 0 ? fmin(1, fabs(percent) / longest) : 0;
  html_printf(page,
              "<td data-value=\"%g\">%.1f%% <svg width=\"%d\" height=\"10\">"
              "<rect width=\"%.1f\" height=\"10\" fill=\"%s\"/></svg></td>",
              percent, percent, BAR_PIXELS, share * (double)BAR_PIXELS,
              (percent > 0) == more_is_better ? "#0072b2" : "#d55e00");
}

void html_table_end(GString *page) { html_printf(page, "\n</tbody></table></div>\n"); }
