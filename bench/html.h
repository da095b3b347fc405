/* html.h: the page of a report. It loads nothing from elsewhere. Markup comes from format strings
 * alone: every string argument is escaped, so users' text stays text. */
#pragma once

#include <glib.h>
#include <stdbool.h>

GString *html_page_new(void);
void html_page_end(GString *page);

void html_printf(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A table that sorts by the column that is clicked. `headings` are separated by '|'. A row is
 * html_row() and then its cells. */
void html_table_begin(GString *page, const char *headings);
void html_row(GString *page);
void html_text_cell(GString *page, const char *text);
void html_name_cell(GString *page, const char *name); /* breaks anywhere, if it must */
void html_code_cell(GString *page, const char *code);
void html_table_end(GString *page);

/* NaN leaves these empty. */
void html_number_cell(GString *page, double value, int decimals);
void html_bar_cell(GString *page, double percent, double longest, bool more_is_better);
