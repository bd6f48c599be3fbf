// What CUDA's error codes mean. The runtime and the driver number them alike.
#pragma once

#include <stdbool.h>

#include "base/text.h"

// Whether CUDA fails every call after this error, until the process restarts.
bool ferry_cuda_error_is_fatal(int error);

// `words` is what cudaGetErrorString gave.
ferry_message ferry_cuda_error_message(const char *call, int error, const char *words);
