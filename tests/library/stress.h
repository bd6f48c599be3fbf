// Numbered frames in both directions, with random sizes, formats, lengths, depths, skips and
// resizes.
#pragma once

// Needs a current context. Fails the running test on a frame that is stale, torn or out of order,
// and if memory or file descriptors are used up.
void stress_route(const char *route, long frames);
