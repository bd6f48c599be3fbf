// The results as an SVG chart: a panel of bars for each size, each to its own scale.
#include <math.h>
#include <string.h>

#include "bench/results.h"

enum {
    MARGIN = 20,
    NAMES_WIDTH = 105,
    PANEL_WIDTH = 205,
    LONGEST_BAR = 150,
    NARROWEST = 800,
    NOTE_HEIGHT = 19,
    TOP = 100,
    ROW_HEIGHT = 26,
    BAR_HEIGHT = 16,
};

// A name is the driver's to choose, so markup and all but printable ASCII are escaped.
static void print_name(const char *name, FILE *file) {
    char ascii[4 * FERRY_NAME_SIZE];
    ferry_escape(ascii, sizeof ascii, name, FERRY_KEEP_ASCII);
    for (const char *next = ascii; *next; next++)
        fprintf(file, strchr("<>&", *next) ? "&#%d;" : "%c", *next);
}

static void print_heading(const bench_results *results, FILE *file) {
    fprintf(file, "<text x='%d' y='30' font-size='17' font-weight='600'>Frames from ", MARGIN);
    print_name(results->compute, file);
    fprintf(file, " to GL, in GB/s</text>\n<text x='%d' y='51' fill='#59636e'>Depth %d, into ",
            MARGIN, results->load.depth);
    print_name(results->display, file);
    fprintf(file, ", which %s</text>\n", bench_reading_label(results));
}

static void print_bar(const bench_results *results, const bench_row *row, int size, int y,
                      FILE *file) {
    const int x = MARGIN + NAMES_WIDTH + size * PANEL_WIDTH;
    const double rate = bench_gb_per_s(results, row, size);
    if (!isfinite(rate)) {
        fprintf(file, "<text x='%d' y='%d' fill='#cf222e'>%s</text>\n", x + 5, y + BAR_HEIGHT - 3,
                row->cells[size].problem.reason ? "not measured" : "wrong contents");
        return;
    }
    double fastest = 0;
    for (int i = 0; i < results->row_count; i++)
        fastest = fmax(fastest, bench_gb_per_s(results, &results->rows[i], size));
    const double length = fmax(1, LONGEST_BAR * rate / fastest);
    fprintf(file,
            "<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'><title>%s us a "
            "frame</title></rect>\n"
            "<text x='%.1f' y='%d'>%s</text>\n",
            x, y, length, BAR_HEIGHT, row->route == FERRY_ROUTE_AUTO ? "#afb8c1" : "#0b6bcb",
            bench_number_label(row->cells[size].us).text, x + length + 5, y + BAR_HEIGHT - 3,
            bench_number_label(rate).text);
}

static void print_notes(const bench_results *results, int y, FILE *file) {
    static const char start[] = "<text x='%d' y='%d' fill='#59636e'>%s%s%s</text>\n";
    fprintf(file, start, MARGIN, y,
            "Grey: link is pinned copies alone, and naive is cudaMemcpy, then glBufferSubData.",
            " ", "Each size has its own scale.");
    char lacking[FERRY_MESSAGE_SIZE] = "";
    for (const bench_row *row = results->rows; row < results->rows + results->row_count; row++) {
        if (row->note)
            fprintf(file, start, MARGIN, y += NOTE_HEIGHT, row->name, ": ", row->note);
        if (row->unavailable.reason)
            FERRY_APPEND(lacking, "%s%s", lacking[0] ? ", " : "", row->name);
    }
    if (lacking[0])
        fprintf(file, start, MARGIN, y + NOTE_HEIGHT, "Unavailable", ": ", lacking);
}

void bench_print_chart(const bench_results *results, FILE *file) {
    const bench_row *shown[BENCH_ROWS];
    int count = 0, notes = 1;
    for (const bench_row *row = results->rows; row < results->rows + results->row_count; row++) {
        if (!row->unavailable.reason)
            shown[count++] = row;
        notes += row->note != NULL;
    }
    notes += count < results->row_count;
    const int needed = 2 * MARGIN + NAMES_WIDTH + results->size_count * PANEL_WIDTH;
    const int width = needed > NARROWEST ? needed : NARROWEST,
              height = TOP + count * ROW_HEIGHT + notes * NOTE_HEIGHT + MARGIN;

    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='13' fill='#1f2328'>\n"
            "<rect width='%d' height='%d' fill='white'/>\n",
            width, height, width, height, width, height);
    print_heading(results, file);
    for (int size = 0; size < results->size_count; size++)
        fprintf(file, "<text x='%d' y='%d' font-weight='600'>%s</text>\n",
                MARGIN + NAMES_WIDTH + size * PANEL_WIDTH, TOP - 12,
                bench_size_label(results->sizes[size]).text);
    for (int i = 0, y = TOP; i < count; i++, y += ROW_HEIGHT) {
        fprintf(file, "<text x='%d' y='%d' text-anchor='end'>%s</text>\n",
                MARGIN + NAMES_WIDTH - 10, y + BAR_HEIGHT - 3, shown[i]->name);
        for (int size = 0; size < results->size_count; size++)
            print_bar(results, shown[i], size, y, file);
    }
    print_notes(results, TOP + count * ROW_HEIGHT + NOTE_HEIGHT, file);
    fputs("</svg>\n", file);
}
