#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "doctor/machine/schema.h"
#include "doctor/machine/variables.h"

typedef struct reader {
    char place[FERRY_NAME_SIZE * 2]; // gpus[2].uuid
    schema_notes *notes;
} reader;

FERRY_PRINTF(2) static bool refuse(const reader *in, const char *format, ...) {
    char complaint[FERRY_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    FERRY_SET(in->notes->error, "%s %s", in->place, complaint);
    return false;
}

static bool refuse_value(const reader *in, const cJSON *json, const char *expected) {
    if (cJSON_IsString(json))
        return refuse(in, "is %s, but must be %s", ferry_quote(json->valuestring).text, expected);
    if (cJSON_IsNumber(json))
        return refuse(in, "is %.15g, but must be %s", json->valuedouble, expected);
    const char *found = cJSON_IsTrue(json) ? "true" : "false";
    if (!cJSON_IsBool(json))
        found = cJSON_IsArray(json) ? "an array" : "an object";
    return refuse(in, "is %s, but must be %s", cJSON_IsNull(json) ? "null" : found, expected);
}

static void note_ignored(const reader *in, const char *key) {
    if (!in->notes->ignored[0])
        FERRY_SET(in->notes->ignored, "%s%s%s", ferry_quote(key).text, in->place[0] ? " in " : "",
                  in->place);
}

// ---- Spaces and letter case ---------------------------------------------------------------------

// Text that is pasted from a web page brings no-break spaces with it.
static size_t space_at(const char *text) {
    return strncmp(text, "\xc2\xa0", 2) == 0 ? 2 : isspace((unsigned char)*text) != 0;
}

static const char *skip_spaces(const char *text) {
    while (space_at(text))
        text += space_at(text);
    return text;
}

// Drops the outer spaces, and makes inner no-break spaces plain.
static void trim(char *text) {
    char *end = text;
    for (const char *next = skip_spaces(text); *next;) {
        const size_t space = space_at(next);
        *text++ = (char)(space == 2 ? ' ' : *next);
        next += space ? space : 1;
        end = space ? end : text;
    }
    *end = '\0';
}

static bool is_key(const char *typed, const char *key) {
    typed = skip_spaces(typed);
    return strncasecmp(typed, key, strlen(key)) == 0 && !*skip_spaces(typed + strlen(key));
}

cJSON *schema_find(cJSON *member, const char *key) {
    while (member && !(member->string && is_key(member->string, key)))
        member = member->next;
    return member;
}

static void respell(char *text, const char *const *words) {
    for (; words && *words; words++) {
        char *found = strcasestr(text, *words);
        for (size_t i = 0; found && (*words)[i]; i++)
            found[i] = (*words)[i];
    }
}

// ---- Single values ------------------------------------------------------------------------------

static bool read_text(const reader *in, const cJSON *json, char *text, size_t size) {
    if (!cJSON_IsString(json))
        return refuse_value(in, json, "a string");
    if (strlen(json->valuestring) >= size)
        return refuse(in, "is longer than the limit of %zu bytes", size - 1);
    ferry_text_set(text, size, "%s", json->valuestring);
    return true;
}

static bool read_uuid(const reader *in, const cJSON *json, char *uuid, size_t size) {
    if (!read_text(in, json, uuid, size))
        return false;
    for (char *next = uuid; *next; next++)
        *next = (char)tolower((unsigned char)*next);
    respell(uuid, (const char *const[]){"GPU-", "MIG-", NULL});
    return doctor_is_uuid(uuid) ||
           refuse_value(in, json, "a UUID as nvidia-smi -L prints it, with GPU- or MIG- in front");
}

static bool read_pci(const reader *in, const cJSON *json, char *pci) {
    return (cJSON_IsString(json) && ferry_parse_pci(json->valuestring, pci)) ||
           refuse_value(in, json, "a PCI address, such as \"0000:17:00.0\"");
}

static bool read_number(const reader *in, const cJSON *json, int *number) {
    const double value = cJSON_GetNumberValue(json);
    if (!(value >= 0 && value <= INT_MAX && value == (int)value))
        return refuse_value(in, json, "a whole number from 0 to 2147483647, without quotes");
    *number = (int)value;
    return true;
}

static bool read_choice(const reader *in, const cJSON *json, const char *const *choices,
                        int *choice) {
    char expected[FERRY_NAME_SIZE] = "one of";
    for (*choice = 0; choices[*choice]; ++*choice) {
        if (cJSON_IsString(json) && strcasecmp(json->valuestring, choices[*choice]) == 0)
            return true;
        FERRY_APPEND(expected, "%s \"%s\"", *choice > 0 ? "," : "", choices[*choice]);
    }
    return refuse_value(in, json, expected);
}

static bool read_word(const reader *in, const schema_field *field, const cJSON *json, char *word) {
    int choice = 0;
    if (cJSON_IsString(json) && !*json->valuestring)
        return true;
    if (!read_choice(in, json, field->choices, &choice))
        return false;
    ferry_text_set(word, field->size, "%s", field->choices[choice]);
    return true;
}

// "MAJOR.MINOR". As a number, 12.10 could not be told from 12.1.
static bool parse_dotted(const cJSON *json, size_t minor_digits, int *major, int *minor) {
    const char *text = cJSON_IsString(json) ? json->valuestring : "";
    const size_t before = strspn(text, "0123456789");
    if (before == 0 || before > 3 || text[before] != '.')
        return false;
    const size_t after = strspn(text + before + 1, "0123456789");
    if (after == 0 || after > minor_digits || text[before + 1 + after] != '\0')
        return false;
    *major = (int)strtol(text, NULL, 10);
    *minor = (int)strtol(text + before + 1, NULL, 10);
    return true;
}

static bool read_version(const reader *in, const cJSON *json, bool capability, int *version) {
    int major = 0, minor = 0;
    if (!parse_dotted(json, capability ? 1 : 2, &major, &minor))
        return refuse_value(in, json,
                            capability ? "a string such as \"8.6\"" : "a string such as \"12.4\"");
    *version = capability ? 10 * major + minor : 1000 * major + 10 * minor;
    return true;
}

// A look-alike of CUDA's variables stays as it is: a machine can have one, and it gets a finding.
static const char *variable_name(const cJSON *member) {
    if (!doctor_variable_resembled(member->string))
        trim(member->string);
    const char *known = doctor_variable_known(member->string);
    return known && !doctor_variable_resembled(member->string) ? known : member->string;
}

static bool is_repeated(const cJSON *member, const char *name) {
    if (!doctor_variable_known(name) || doctor_variable_resembled(name))
        return false;
    for (const cJSON *later = member->next; later; later = later->next)
        if (strcmp(variable_name(later), name) == 0)
            return true;
    return false;
}

// Values are kept exactly, since their spelling is what is diagnosed.
static bool read_variables(reader *in, const cJSON *json, doctor_variables *variables) {
    if (!cJSON_IsObject(json))
        return refuse_value(in, json, "an object");
    for (const cJSON *member = json->child; member; member = member->next) {
        const char *name = variable_name(member);
        const bool valid = cJSON_IsString(member) || cJSON_IsNull(member);
        if (!valid || doctor_variable_get(variables, name) || is_repeated(member, name)) {
            FERRY_APPEND(in->place, "[%s]", ferry_quote(name).text);
            return valid ? refuse(in, "is given twice") : refuse_value(in, member, "a string");
        }
        if (cJSON_IsNull(member))
            continue;
        doctor_variable_set(variables, name, member->valuestring);
        const char *kept = doctor_variable_get(variables, name);
        if (!kept || strcmp(kept, member->valuestring) != 0)
            note_ignored(in, name);
    }
    return true;
}

// ---- Objects and arrays -------------------------------------------------------------------------

// NOLINTBEGIN(misc-no-recursion): as deep as the tables, whatever the file holds

static bool read_object(reader *in, const schema_field *fields, const cJSON *json, char *object);

static void make_unknown(const schema_field *field, char *object) {
    void *value = object + field->offset;
    if (field->capacity > 0) {
        *(int *)(object + field->count_offset) = DOCTOR_UNKNOWN;
    } else if (field->fields) {
        for (const schema_field *inner = field->fields; inner->key; inner++)
            make_unknown(inner, value);
    } else if (schema_is_int(field->kind)) {
        *(int *)value = DOCTOR_UNKNOWN;
    }
}

static bool read_value(reader *in, const schema_field *field, const cJSON *json, void *value) {
    if (cJSON_IsString(json))
        trim(json->valuestring);
    switch (field->kind) {
    case SCHEMA_TEXT:
        if (cJSON_IsString(json))
            respell(json->valuestring, field->choices);
        return read_text(in, json, value, field->size);
    case SCHEMA_WORD:
        return read_word(in, field, json, value);
    case SCHEMA_UUID:
        return read_uuid(in, json, value, field->size);
    case SCHEMA_PCI:
        return read_pci(in, json, value);
    case SCHEMA_NUMBER:
        return read_number(in, json, value);
    case SCHEMA_FLAG:
        *(int *)value = cJSON_IsTrue(json) ? DOCTOR_YES : DOCTOR_NO;
        return cJSON_IsBool(json) || refuse_value(in, json, "true or false, without quotes");
    case SCHEMA_CHOICE:
        return read_choice(in, json, field->choices, value);
    case SCHEMA_CAPABILITY:
    case SCHEMA_CUDA:
        return read_version(in, json, field->kind == SCHEMA_CAPABILITY, value);
    case SCHEMA_VARIABLES:
        return read_variables(in, json, value);
    case SCHEMA_NULLABLE:
        *(bool *)value = true;
        break;
    case SCHEMA_OBJECT:
        break;
    }
    return read_object(in, field->fields, json, value);
}

static bool read_array(reader *in, const schema_field *field, const cJSON *json, char *object) {
    if (!cJSON_IsArray(json))
        return refuse_value(in, json, "an array");
    if (cJSON_GetArraySize(json) > field->capacity)
        return refuse(in, "has %d entries, and the limit is %d", cJSON_GetArraySize(json),
                      field->capacity);
    const size_t place_length = strlen(in->place);
    int count = 0;
    for (const cJSON *element = json->child; element; element = element->next, count++) {
        FERRY_APPEND(in->place, "[%d]", count);
        if (!read_value(in, field, element, object + field->offset + (size_t)count * field->size))
            return false;
        in->place[place_length] = '\0';
    }
    *(int *)(object + field->count_offset) = count;
    return true;
}

static bool read_field(reader *in, const schema_field *field, const cJSON *json, char *object) {
    if (!json && field->need != SCHEMA_OPTIONAL)
        return refuse(in, "is missing%s", field->need == SCHEMA_OR_NULL ? "; it may be null" : "");
    const cJSON *again = json ? schema_find(json->next, field->key) : NULL;
    if (again)
        return refuse(in, "is given twice, as %s and %s; keep one", ferry_quote(json->string).text,
                      ferry_quote(again->string).text);
    if (!json || (cJSON_IsNull(json) && field->need != SCHEMA_REQUIRED)) {
        make_unknown(field, object);
        return true;
    }
    return field->capacity > 0 ? read_array(in, field, json, object)
                               : read_value(in, field, json, object + field->offset);
}

static bool read_object(reader *in, const schema_field *fields, const cJSON *json, char *object) {
    if (!cJSON_IsObject(json))
        return refuse_value(in, json, "an object");
    const size_t place_length = strlen(in->place);
    for (const schema_field *field = fields; field->key; field++) {
        FERRY_APPEND(in->place, "%s%s", place_length > 0 ? "." : "", field->key);
        if (!read_field(in, field, schema_find(json->child, field->key), object))
            return false;
        in->place[place_length] = '\0';
    }
    for (const cJSON *member = json->child; member; member = member->next) {
        const schema_field *field = fields;
        while (field->key && !is_key(member->string, field->key))
            field++;
        if (!field->key)
            note_ignored(in, member->string);
    }
    return true;
}

// NOLINTEND(misc-no-recursion)

bool schema_read(const schema_field *fields, cJSON *json, void *object, schema_notes *notes) {
    return read_object(&(reader){.notes = notes}, fields, json, object);
}
