#include "doctor/machine/schema.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/json.h"
#include "plan/words.h"

static bool is_int(schema_kind kind) {
    return kind >= SCHEMA_NUMBER && kind <= SCHEMA_CUDA;
}

// NULL past the last.
static const char *choice_name(const schema_field *field, int choice) {
    return field->kind == SCHEMA_REASON ? ferry_reason_word((ferry_reason)choice)
                                        : field->choices[choice];
}

// ---- Spaces and letter case ---------------------------------------------------------------------

// Drops the outer spaces. No-break spaces, which come with text from a web page, become plain.
static char *trim(char *text) {
    char *to = text, *end = text;
    for (const char *from = text; *from; from++) {
        const bool no_break = strncmp(from, "\xc2\xa0", 2) == 0;
        const bool space = no_break || isspace((unsigned char)*from);
        if (!space || to > text)
            *to++ = (char)(no_break ? ' ' : *from);
        end = space ? end : to;
        from += no_break;
    }
    *end = '\0';
    return text;
}

cJSON *schema_find(cJSON *member, const char *key) {
    while (member && !(member->string && strcasecmp(trim(member->string), key) == 0))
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

// ---- Reading single values ----------------------------------------------------------------------

typedef struct reader {
    char place[FERRY_NAME_SIZE * 2]; // gpus[2].uuid
    schema_notes *notes;
} reader;

#define REFUSE(in, ...)                                                                            \
    (FERRY_SET((in)->notes->error, "%s ", (in)->place),                                            \
     FERRY_APPEND((in)->notes->error, __VA_ARGS__), false)

static bool refuse_value(const reader *in, const cJSON *json, const char *expected) {
    if (cJSON_IsString(json))
        return REFUSE(in, "is %s, but must be %s", ferry_quote(json->valuestring).text, expected);
    if (cJSON_IsNumber(json))
        return REFUSE(in, "is %.15g, but must be %s", json->valuedouble, expected);
    const char *found = cJSON_IsTrue(json) ? "true" : "false";
    if (!cJSON_IsBool(json))
        found = cJSON_IsArray(json) ? "an array" : "an object";
    return REFUSE(in, "is %s, but must be %s", cJSON_IsNull(json) ? "null" : found, expected);
}

static bool read_text(const reader *in, const schema_field *field, const cJSON *json, char *text) {
    if (!cJSON_IsString(json))
        return refuse_value(in, json, "a string");
    if (strlen(json->valuestring) >= field->size)
        return REFUSE(in, "is longer than the limit of %zu bytes", field->size - 1);
    ferry_text_set(text, field->size, "%s", json->valuestring);
    respell(text, field->choices);
    return true;
}

static bool normalise_uuid(char *uuid) {
    for (char *next = uuid; *next; next++)
        *next = (char)tolower((unsigned char)*next);
    respell(uuid, (const char *const[]){"GPU-", "MIG-", NULL});
    return doctor_is_uuid(uuid);
}

static bool read_choice(const reader *in, const schema_field *field, const cJSON *json,
                        int *choice) {
    const char *text = cJSON_GetStringValue(json);
    char expected[FERRY_MESSAGE_SIZE] = "one of";
    for (*choice = 0; choice_name(field, *choice); ++*choice) {
        if (text && strcasecmp(text, choice_name(field, *choice)) == 0)
            return true;
        FERRY_APPEND(expected, "%s \"%s\"", *choice > 0 ? "," : "", choice_name(field, *choice));
    }
    *choice = DOCTOR_UNKNOWN;
    return (text && !*text) || refuse_value(in, json, expected);
}

// A version is text, since as a number 12.10 could not be told from 12.1.
static bool parse_version(const char *text, bool is_capability, int *version) {
    const size_t before = strspn(text, "0123456789");
    if (before == 0 || before > 3 || text[before] != '.')
        return false;
    const char *rest = text + before + 1;
    const size_t after = strspn(rest, "0123456789");
    if (after == 0 || after > (is_capability ? 1 : 2) || rest[after] != '\0')
        return false;
    const long major = strtol(text, NULL, 10), minor = strtol(rest, NULL, 10);
    *version = (int)(is_capability ? 10 * major + minor : 1000 * major + 10 * minor);
    return true;
}

static void note_ignored(const reader *in, const char *key) {
    if (!in->notes->ignored[0])
        FERRY_SET(in->notes->ignored, "%s%s%s", ferry_quote(key).text, in->place[0] ? " in " : "",
                  in->place);
}

// A look-alike of CUDA's variables stays as it is: a machine can have one, and it gets a finding.
static const char *variable_name(const cJSON *member) {
    if (doctor_variable_resembled(member->string))
        return member->string;
    const char *known = doctor_variable_known(trim(member->string));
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
            return valid ? REFUSE(in, "is given twice") : refuse_value(in, member, "a string");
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

// ---- Reading objects and arrays -----------------------------------------------------------------

// NOLINTBEGIN(misc-no-recursion): as deep as the tables, whatever the file holds

static bool read_object(reader *in, const schema_field *fields, const cJSON *json, char *object);

static void make_unknown(const schema_field *field, char *object) {
    if (field->capacity > 0)
        *(int *)(object + field->count_offset) = DOCTOR_UNKNOWN;
    else if (is_int(field->kind))
        *(int *)(object + field->offset) = DOCTOR_UNKNOWN;
    else
        for (const schema_field *inner = field->fields; inner && inner->key; inner++)
            make_unknown(inner, object + field->offset);
}

static bool read_value(reader *in, const schema_field *field, const cJSON *json, void *value) {
    const char *text = cJSON_IsString(json) ? trim(json->valuestring) : "";
    const double number = cJSON_GetNumberValue(json);
    switch (field->kind) {
    case SCHEMA_TEXT:
        return read_text(in, field, json, value);
    case SCHEMA_UUID:
        return read_text(in, field, json, value) &&
               (normalise_uuid(value) ||
                refuse_value(in, json,
                             "a UUID as nvidia-smi -L prints it, with GPU- or MIG- in front"));
    case SCHEMA_PCI:
        return ferry_parse_pci(text, value) ||
               refuse_value(in, json, "a PCI address, such as \"0000:17:00.0\"");
    case SCHEMA_NUMBER:
        *(int *)value = number >= 0 && number <= INT_MAX ? (int)number : 0;
        return *(int *)value == number ||
               refuse_value(in, json, "a whole number from 0 to 2147483647, without quotes");
    case SCHEMA_FLAG:
        *(int *)value = cJSON_IsTrue(json) ? DOCTOR_YES : DOCTOR_NO;
        return cJSON_IsBool(json) || refuse_value(in, json, "true or false, without quotes");
    case SCHEMA_CHOICE:
    case SCHEMA_REASON:
        return read_choice(in, field, json, value);
    case SCHEMA_CAPABILITY:
        return parse_version(text, true, value) ||
               refuse_value(in, json, "a string such as \"8.6\"");
    case SCHEMA_CUDA:
        return parse_version(text, false, value) ||
               refuse_value(in, json, "a string such as \"12.4\"");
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
        return REFUSE(in, "has %d entries, and the limit is %d", cJSON_GetArraySize(json),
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
        return REFUSE(in, "is missing%s", field->need == SCHEMA_OR_NULL ? "; it may be null" : "");
    const cJSON *again = json ? schema_find(json->next, field->key) : NULL;
    if (again)
        return REFUSE(in, "is given twice, as %s and %s; keep one", ferry_quote(json->string).text,
                      ferry_quote(again->string).text);
    if (!json || (cJSON_IsNull(json) && field->need != SCHEMA_REQUIRED)) {
        make_unknown(field, object);
        return true;
    }
    return field->capacity > 0 ? read_array(in, field, json, object)
                               : read_value(in, field, json, object + field->offset);
}

// An unknown key may be a later version's, so it is no error. But a slip in a known one would
// change the diagnosis in silence.
static void check_key(const reader *in, const schema_field *fields, const char *key) {
    const char *meant = NULL;
    for (const schema_field *field = fields; field->key; field++) {
        if (strcasecmp(key, field->key) == 0)
            return;
        meant = doctor_is_near(key, field->key, 1) ? field->key : meant;
    }
    note_ignored(in, key);
    if (meant)
        FERRY_APPEND(in->notes->misspelt, " The key %s%s%s is ignored; did you mean \"%s\"?",
                     ferry_quote(key).text, in->place[0] ? " in " : "", in->place, meant);
}

static bool read_object(reader *in, const schema_field *fields, const cJSON *json, char *object) {
    if (!cJSON_IsObject(json))
        return refuse_value(in, json, "an object");
    for (const cJSON *member = json->child; member; member = member->next)
        check_key(in, fields, trim(member->string));
    const size_t place_length = strlen(in->place);
    for (const schema_field *field = fields; field->key; field++) {
        FERRY_APPEND(in->place, "%s%s", place_length > 0 ? "." : "", field->key);
        if (!read_field(in, field, schema_find(json->child, field->key), object))
            return false;
        in->place[place_length] = '\0';
    }
    return true;
}

bool schema_read(const schema_field *fields, cJSON *json, void *object, schema_notes *notes) {
    return read_object(&(reader){.notes = notes}, fields, json, object);
}

// ---- Writing ------------------------------------------------------------------------------------

static bool is_known(const schema_field *field, const char *object) {
    const char *value = object + field->offset;
    if (field->capacity > 0)
        return *(const int *)(object + field->count_offset) >= (field->zero_matters ? 0 : 1);
    if (is_int(field->kind))
        return *(const int *)value != DOCTOR_UNKNOWN;
    if (field->kind == SCHEMA_NULLABLE)
        return *(const bool *)value;
    return field->kind == SCHEMA_OBJECT || field->kind == SCHEMA_VARIABLES || *value != '\0';
}

static cJSON *write_variables(const doctor_variables *variables) {
    cJSON *json = cJSON_CreateObject();
    for (int i = 0; i < variables->count; i++)
        ferry_json_add_text(json, variables->at[i].name, variables->at[i].value);
    return json;
}

static cJSON *write_value(const schema_field *field, const void *value) {
    const int number = is_int(field->kind) ? *(const int *)value : 0;
    switch (field->kind) {
    case SCHEMA_TEXT:
    case SCHEMA_UUID:
    case SCHEMA_PCI:
        return ferry_json_text_within(value, field->size);
    case SCHEMA_NUMBER:
        return cJSON_CreateNumber(number);
    case SCHEMA_FLAG:
        return cJSON_CreateBool(number == DOCTOR_YES);
    case SCHEMA_CHOICE:
    case SCHEMA_REASON:
        return ferry_json_text(choice_name(field, number));
    case SCHEMA_CAPABILITY:
        return ferry_json_text(ferry_format_capability(number).text);
    case SCHEMA_CUDA:
        return ferry_json_text(ferry_format_cuda(number).text);
    case SCHEMA_VARIABLES:
        return write_variables(value);
    case SCHEMA_OBJECT:
    case SCHEMA_NULLABLE:
        break;
    }
    return schema_write(field->fields, value, cJSON_CreateObject());
}

static cJSON *write_field(const schema_field *field, const char *object) {
    const char *value = object + field->offset;
    if (field->capacity == 0)
        return is_known(field, object) ? write_value(field, value) : cJSON_CreateNull();
    cJSON *json = cJSON_CreateArray();
    for (int i = 0; i < *(const int *)(object + field->count_offset); i++)
        cJSON_AddItemToArray(json, write_value(field, value + (size_t)i * field->size));
    return json;
}

cJSON *schema_write(const schema_field *fields, const void *object, cJSON *json) {
    for (const schema_field *field = fields; field->key; field++)
        if (field->need != SCHEMA_OPTIONAL || is_known(field, object))
            ferry_json_add(json, field->key, write_field(field, object));
    return json;
}

// NOLINTEND(misc-no-recursion)
