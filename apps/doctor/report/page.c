#include "doctor/report/page.h"

#include <stdarg.h>
#include <string.h>

#include "base/spell.h"

int doctor_page_width(const char *text) {
    const ferry_spelled printable = ferry_printable(text);
    return ferry_columns(printable.text, strlen(printable.text));
}

void doctor_page_put(const doctor_page *page, doctor_ink ink, const char *text, int width) {
    static const char *const codes[] = {"", "1", "2", "1;31", "1;33", "32", "36"};
    const bool inked = page->colour && ink != DOCTOR_PLAIN;
    const int padding = width - doctor_page_width(text);
    if (inked)
        fprintf(page->file, "\033[%sm", codes[ink]);
    fprintf(page->file, "%s%s%*s", ferry_printable(text).text, inked ? "\033[0m" : "",
            padding > 0 ? padding : 0, "");
}

void doctor_page_paragraph(const doctor_page *page, int indent, const char *format, ...) {
    char text[4 * FERRY_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    const ferry_spelled printable = ferry_printable(text);
    int column = indent;
    for (const char *next = printable.text; *next;) {
        const size_t spaces = strspn(next, " ");
        size_t length = spaces + strcspn(next + spaces, " ");
        if (page->columns > 0 && column > indent &&
            column + ferry_columns(next, length) >= page->columns) {
            fprintf(page->file, "\n%*s", indent, "");
            column = indent;
            next += spaces;
            length -= spaces;
        }
        fwrite(next, 1, length, page->file);
        column += ferry_columns(next, length);
        next += length;
    }
    fputc('\n', page->file);
}
