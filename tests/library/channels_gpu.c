// The CUDA routes on a real GPU. With the argument "matched" it draws too; otherwise Mesa does.
#include "library/channel_suite.h"
#include "support/context.h"
#include "support/gpu.h"

// Whether CUDA can lock GL's memory is up to the driver, so the suite follows what Ferry found.
static const char *staging_here(void) {
    ferry *link = NULL;
    const ferry_desc desc = {.get_proc_address = context_get_proc_address, .route = "staged"};
    const bool mapped = ferry_open(&desc, &link) == FERRY_OK &&
                        strcmp(ferry_get_info(link)->staging, "mapped") == 0;
    ferry_close(link);
    return mapped ? "mapped" : "upload";
}

int main(int argc, char **argv) {
    const bool matched = argc > 1 && strcmp(argv[1], "matched") == 0;
    const int device = gpu_or_skip();
    context_open(matched ? device : -1);
    int failures = channel_suite_run("cpu", NULL) + channel_suite_run("staged", staging_here());
    if (matched)
        failures += channel_suite_run("direct", NULL) + channel_suite_run("imported", NULL) +
                    channel_suite_run("peer", NULL);
    setenv("FERRY_STAGING", "upload", 1);
    failures += channel_suite_run("staged", "upload");
    context_close();
    return failures != 0;
}
