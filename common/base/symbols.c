#include "base/symbols.h"

#include <string.h>

const char *ferry_load_symbols(const ferry_symbol *symbols, ferry_symbol_finder *find,
                               void *library) {
    const char *missing = NULL;
    for (; symbols->name; symbols++) {
        // ISO C has no cast from an object pointer to a function pointer, so its bytes are copied.
        const void *address = find(library, symbols->name);
        memcpy(symbols->member, &address, sizeof address);
        if (!address && !missing)
            missing = symbols->name;
    }
    return missing;
}
