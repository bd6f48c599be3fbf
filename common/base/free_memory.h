// How much more memory this process may use. malloc cannot tell us: Linux grants almost any
// request, and kills the process when it uses too much.
#pragma once

#include <stddef.h>

size_t ferry_free_memory(void);
