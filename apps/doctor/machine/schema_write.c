#include "base/json.h"
#include "doctor/machine/schema.h"

static cJSON *write_variables(const doctor_variables *variables) {
    cJSON *json = cJSON_CreateObject();
    for (int i = 0; i < variables->count; i++)
        ferry_json_add(json, variables->at[i].name, ferry_json_text(variables->at[i].value));
    return json;
}

static bool is_known(const schema_field *field, const char *object) {
    const char *value = object + field->offset;
    if (field->capacity > 0)
        return *(const int *)(object + field->count_offset) >= (field->zero_matters ? 0 : 1);
    if (schema_is_int(field->kind))
        return *(const int *)value != DOCTOR_UNKNOWN;
    if (field->kind == SCHEMA_NULLABLE)
        return *(const bool *)value;
    return field->kind == SCHEMA_OBJECT || field->kind == SCHEMA_VARIABLES || *value != '\0';
}

// NOLINTBEGIN(misc-no-recursion): as deep as the tables

static cJSON *write_value(const schema_field *field, const void *value) {
    const int number = schema_is_int(field->kind) ? *(const int *)value : 0;
    switch (field->kind) {
    case SCHEMA_TEXT:
    case SCHEMA_WORD:
    case SCHEMA_UUID:
    case SCHEMA_PCI:
        return ferry_json_text_within(value, field->size);
    case SCHEMA_NUMBER:
        return cJSON_CreateNumber(number);
    case SCHEMA_FLAG:
        return cJSON_CreateBool(number == DOCTOR_YES);
    case SCHEMA_CHOICE:
        return cJSON_CreateString(field->choices[number]);
    case SCHEMA_CAPABILITY:
        return cJSON_CreateString(ferry_format_capability(number).text);
    case SCHEMA_CUDA:
        return cJSON_CreateString(ferry_format_cuda(number).text);
    case SCHEMA_VARIABLES:
        return write_variables(value);
    case SCHEMA_OBJECT:
    case SCHEMA_NULLABLE:
        break;
    }
    cJSON *json = cJSON_CreateObject();
    schema_write(field->fields, value, json);
    return json;
}

static cJSON *write_array(const schema_field *field, const char *object) {
    cJSON *json = cJSON_CreateArray();
    const int count = *(const int *)(object + field->count_offset);
    for (int i = 0; i < count; i++)
        cJSON_AddItemToArray(json,
                             write_value(field, object + field->offset + (size_t)i * field->size));
    return json;
}

void schema_write(const schema_field *fields, const void *object, cJSON *json) {
    for (const schema_field *field = fields; field->key; field++) {
        const bool known = is_known(field, object);
        if (!known && field->need == SCHEMA_OPTIONAL)
            continue;
        if (field->capacity > 0)
            ferry_json_add(json, field->key, write_array(field, object));
        else if (known)
            ferry_json_add(json, field->key,
                           write_value(field, (const char *)object + field->offset));
        else
            ferry_json_add(json, field->key, cJSON_CreateNull());
    }
}

// NOLINTEND(misc-no-recursion)
