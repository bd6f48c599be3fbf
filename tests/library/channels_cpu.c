#include "library/channel_suite.h"
#include "support/context.h"

int main(void) {
    context_open(-1);
    const int failures = channel_suite_run("cpu", NULL);
    context_close();
    return failures != 0;
}
