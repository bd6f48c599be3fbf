// Writing JSON that stays valid whatever bytes go in.
#pragma once

#include <cjson/cJSON.h>
#include <stdio.h>

// Starts a document. If memory runs out before it is finished, the program ends with a message.
cJSON *ferry_json_begin(void);

// Writes the document and deletes it.
void ferry_json_finish(cJSON *document, FILE *file);

// Returns `value`.
cJSON *ferry_json_add(cJSON *object, const char *key, cJSON *value);

// NULL becomes null.
cJSON *ferry_json_text(const char *text);

// NULL and NaN become null.
void ferry_json_add_text(cJSON *object, const char *key, const char *text);
void ferry_json_add_number(cJSON *object, const char *key, double number);
