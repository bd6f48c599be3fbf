// gpu_or_skip for the tests that are scripts.
#include "support/gpu.h"

int main(void) {
    gpu_or_skip();
    return 0;
}
