// Standing in for a shared library's function. A definition that is marked SHADOW takes the calls
// that this program makes itself, and none that its libraries make. REAL finds the original.
#pragma once

#include <dlfcn.h>

#define SHADOW __attribute__((visibility("hidden")))
#define REAL(name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))
