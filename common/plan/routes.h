// The routes. A row here and a file in ferry/routes/ are all that a route takes: the plan, the
// flags, the bench and the panel are made from this table.
#pragma once

// The columns are the id, the name, what it needs, the depth of ring at which it overlaps compute,
// copy and drawing, and the route that takes over if it fails and was not asked for by name.
#define FERRY_ROUTES(X)                                                                            \
    X(DIRECT, direct, ONE_GPU, 1, STAGED)                                                          \
    X(IMPORTED, imported, ONE_GPU, 3, NONE)                                                        \
    X(PEER, peer, DISPLAY_GPU, 3, NONE)                                                            \
    X(STAGED, staged, ANY_GPU, 3, NONE)                                                            \
    X(CPU, cpu, NO_GPU, 1, NONE)

// The ways in which the staged route reaches GL's memory, best first.
#define FERRY_STAGINGS(X) X(MAPPED, mapped) X(PINNED, pinned) X(UPLOAD, upload)

typedef enum ferry_needs {
    FERRY_NEEDS_ONE_GPU,     // the GPU that computes also draws
    FERRY_NEEDS_DISPLAY_GPU, // CUDA can reach the GPU that draws, and any GPU computes
    FERRY_NEEDS_ANY_GPU,
    FERRY_NEEDS_NO_GPU,
} ferry_needs;

#define FERRY_ROUTE_ID(id, ...) FERRY_ROUTE_##id,
typedef enum ferry_route {
    FERRY_ROUTE_AUTO = -2,
    FERRY_ROUTE_NONE, // as when a GPU computes and nothing is drawn
    FERRY_ROUTES(FERRY_ROUTE_ID) FERRY_ROUTE_COUNT
} ferry_route;

#define FERRY_STAGING_ID(id, name) FERRY_STAGING_##id,
typedef enum ferry_staging {
    FERRY_STAGING_AUTO, // on any other route, none
    FERRY_STAGINGS(FERRY_STAGING_ID) FERRY_STAGING_COUNT
} ferry_staging;

// "auto|direct|...", for a flag's help.
#define FERRY_ROUTE_CHOICE(id, name, ...) "|" #name
#define FERRY_ROUTE_CHOICES "auto" FERRY_ROUTES(FERRY_ROUTE_CHOICE)

typedef struct ferry_route_row {
    const char *name;
    ferry_needs needs;
    int overlap_depth;
    ferry_route fall_back;
} ferry_route_row;

// There is a row for every value, AUTO and NONE too.
const ferry_route_row *ferry_route_get(ferry_route route);
const char *ferry_staging_name(ferry_staging staging);
