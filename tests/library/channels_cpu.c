#include "library/suite.h"

int main(void) {
    context_open(-1);
    const int failures = suite_run("cpu", NULL);
    context_close();
    return failures != 0;
}
