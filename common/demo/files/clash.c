#include "demo/files/clash.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "demo/files/place.h"
#include "demo/say.h"

// A path that leads nowhere clashes with nothing: demo_output_check explains it.

bool demo_output_is_standard(const char *path) {
    demo_place place;
    return strcmp(path, "-") == 0 ||
           (demo_place_find(path, &place) && place.named_descriptor == STDOUT_FILENO);
}

bool demo_output_same(const char *first, const char *second) {
    demo_place places[2];
    return (demo_output_is_standard(first) && demo_output_is_standard(second)) ||
           (demo_place_find(first, &places[0]) && demo_place_find(second, &places[1]) &&
            demo_places_clash(&places[0], &places[1]));
}

static bool is_apart_from_messages(const demo_file_flag *file) {
    demo_place place, messages;
    if (!demo_place_find(file->path, &place))
        return true;
    if (file->binary && isatty(place.descriptor))
        return DEMO_FAIL("--%s would write binary data to the terminal; pipe it to a program, or "
                         "name a file",
                         file->flag);
    if (!demo_place_find("/dev/stderr", &messages) || !demo_places_clash(&place, &messages))
        return true;
    // Text may join a log: one that is being appended to, or a batch job's, which is both streams.
    const bool is_log = place.named_descriptor == STDOUT_FILENO ||
                        place.named_descriptor == STDERR_FILENO ||
                        (fcntl(STDERR_FILENO, F_GETFL) & O_APPEND);
    return (is_log && !file->binary) ||
           DEMO_FAIL("--%s and standard error both write to \"%s\"; give each its own file",
                     file->flag, file->path);
}

bool demo_outputs_are_apart(const demo_file_flag *files, size_t count) {
    for (const demo_file_flag *file = files; file < files + count; file++) {
        for (const demo_file_flag *earlier = files; earlier < file; earlier++)
            if (demo_output_same(earlier->path, file->path))
                return DEMO_FAIL("--%s and --%s both write to \"%s\"; give each its own file",
                                 earlier->flag, file->flag, file->path);
        if (!is_apart_from_messages(file))
            return false;
    }
    return true;
}

bool demo_output_is_apart_from_results(const char *flag, const char *path) {
    if (path && demo_output_same(path, "-"))
        return DEMO_FAIL("--%s and the results both write to standard output; give --%s a file of "
                         "its own",
                         flag, flag);
    return !path || is_apart_from_messages(&(demo_file_flag){flag, path});
}
