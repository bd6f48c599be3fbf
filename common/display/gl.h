// OpenGL for Ferry's own programs, through GLEW. Unlike the library, these print what fails.
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "display/context.h"

// The `log` of a program's display. It prints each message, and one about a fault of GL's makes
// the program's exit status 1.
void display_say(void *unused, ferry_display_message_id id, const char *text);

// Prints the library's last error. Returns false.
bool display_complain(void);
// The same after a failure to make a canvas, with the flag that would help.
bool display_complain_of_size(void);

// The functions of context.h.
bool display_gl_load(void);
bool display_gl_check(const char *doing);
bool display_gl_finish_link(const char *name, GLuint program);
