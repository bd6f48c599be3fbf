#include "display/gl.h"

#include <stdio.h>

#include "base/say.h"

static bool broke_rules;

// At exit, so that the run's files are saved, and a fault in its clean-up counts too.
static void fail_at_exit(void) {
    fflush(NULL);
    _Exit(EXIT_FAILURE);
}

void display_say(void *unused, ferry_display_message_id id, const char *text) {
    (void)unused;
    ferry_say("%s", text);
    if (id == FERRY_DISPLAY_MESSAGE_GL_FAULT && !broke_rules)
        broke_rules = atexit(fail_at_exit) == 0;
}

bool display_complain(void) {
    const ferry_status status = ferry_display_status(false);
    if (status == FERRY_ERROR_DEVICE_LOST)
        return ferry_fail_lost(ferry_display_last_error());
    return FERRY_FAIL("%s%s", ferry_display_last_error(),
                      status == FERRY_ERROR_MEMORY ? "; choose a smaller --size or --window" : "");
}

bool display_complain_of_size(void) {
    if (ferry_display_status(false) != FERRY_ERROR_REFUSED)
        return display_complain();
    return FERRY_FAIL("%s; choose a smaller --window", ferry_display_last_error());
}

bool display_gl_load(void) {
    static const ferry_display_logger logger = {display_say};
    return ferry_context_start(&logger) || display_complain();
}

bool display_gl_check(const char *doing) {
    return ferry_context_check(doing) || display_complain();
}

bool display_gl_finish_link(const char *name, GLuint program) {
    if (ferry_context_finish_link(name, program))
        return true;
    ferry_message error = ferry_sprintf("%s", ferry_display_last_error());
    char *rest = NULL;
    for (const char *line = strtok_r(error.text, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest))
        ferry_say("%s%s", line == error.text ? "" : "  ", line);
    return false;
}
