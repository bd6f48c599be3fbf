#include "base/json.h"

#include <stdlib.h>

#include "base/say.h"
#include "base/spell.h"

// cJSON would go on without the missing part, and the document would pass for whole.
static void *allocate_or_exit(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory) {
        ferry_say("out of memory");
        exit(EXIT_FAILURE);
    }
    return memory;
}

cJSON *ferry_json_begin(void) {
    cJSON_InitHooks(&(cJSON_Hooks){allocate_or_exit, free});
    return cJSON_CreateObject();
}

void ferry_json_finish(cJSON *document, FILE *file) {
    char *text = cJSON_Print(document);
    fprintf(file, "%s\n", text);
    cJSON_free(text);
    cJSON_Delete(document);
}

cJSON *ferry_json_add(cJSON *object, const char *key, cJSON *value) {
    cJSON_AddItemToObject(object, ferry_valid_utf8(key, FERRY_SPELLED_SIZE).text, value);
    return value;
}

cJSON *ferry_json_text(const char *text) {
    return text ? cJSON_CreateString(ferry_valid_utf8(text, FERRY_SPELLED_SIZE).text)
                : cJSON_CreateNull();
}

void ferry_json_add_text(cJSON *object, const char *key, const char *text) {
    ferry_json_add(object, key, ferry_json_text(text));
}

void ferry_json_add_number(cJSON *object, const char *key, double number) {
    ferry_json_add(object, key, cJSON_CreateNumber(number));
}
