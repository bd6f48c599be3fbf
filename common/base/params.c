#include "base/params.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/say.h"

typedef struct phrase {
    char text[256];
} phrase;

// The values that a parameter takes, in words; empty where its `value` says it all.
static phrase describe_range(const ferry_param *param) {
    const char *what = NULL;
    switch (param->kind) {
    case PARAM_INTEGER:
        what = "a whole number";
        break;
    case PARAM_POWER_OF_TWO:
        what = "a power of two";
        break;
    case PARAM_REAL:
        what = "a number";
        break;
    case PARAM_EXTENT:
        what = "WIDTHxHEIGHT, each";
        break;
    case PARAM_SWITCH:
    case PARAM_CHOICE:
    case PARAM_TEXT:
    case PARAM_ANY_TEXT:
        break;
    }
    phrase range = {""};
    if (what)
        snprintf(range.text, sizeof range.text, "%s from %.15g to %.15g", what, param->min,
                 param->max);
    return range;
}

// ---- Values -------------------------------------------------------------------------------------

// Reads a decimal number and moves past it. NaN if there is none, which fails every range check.
static double take_number(const char **text) {
    char digits[64];
    snprintf(digits, sizeof digits, "%.*s", (int)strspn(*text, "+-.0123456789eE"), *text);
    char *end = NULL;
    const double number = strtod(digits, &end);
    *text += end - digits;
    return end == digits ? (double)NAN : number;
}

static bool in_range(const ferry_param *param, double number) {
    return number >= param->min && number <= param->max;
}

static bool is_whole_in_range(const ferry_param *param, double number) {
    return in_range(param, number) && number == floor(number);
}

static bool parse_integer(const ferry_param *param, const char *text, int64_t *value) {
    const double number = take_number(&text);
    if (*text != '\0' || !is_whole_in_range(param, number))
        return false;
    *value = (int64_t)number;
    return param->kind != PARAM_POWER_OF_TWO || (*value & (*value - 1)) == 0;
}

// A fraction is welcome too, since a time step is best known as 1/60.
static bool parse_real(const ferry_param *param, const char *text, double *value) {
    *value = take_number(&text);
    if (*text == '/') {
        text++;
        *value /= take_number(&text);
    }
    return *text == '\0' && in_range(param, *value);
}

static bool parse_extent(const ferry_param *param, const char *text, ferry_extent *value) {
    const double width = take_number(&text);
    if (*text != 'x' && *text != 'X')
        return false;
    text++;
    const double height = take_number(&text);
    if (*text != '\0' || !is_whole_in_range(param, width) || !is_whole_in_range(param, height))
        return false;
    *value = (ferry_extent){(int)width, (int)height};
    return true;
}

ferry_param_word ferry_param_choice(const ferry_param *param, int index) {
    const char *rest = param->value;
    for (int i = 0; i < index; i++)
        rest = strchr(rest, '|') ? strchr(rest, '|') + 1 : "";
    ferry_param_word choice;
    snprintf(choice.text, sizeof choice.text, "%.*s", (int)strcspn(rest, "|"), rest);
    return choice;
}

static bool parse_choice(const ferry_param *param, const char *text, int *value) {
    for (*value = 0;; ++*value) {
        const ferry_param_word choice = ferry_param_choice(param, *value);
        if (choice.text[0] == '\0' || strcasecmp(choice.text, text) == 0)
            return choice.text[0] != '\0';
    }
}

static bool parse_value(const ferry_param *param, const char *text, void *field) {
    switch (param->kind) {
    case PARAM_SWITCH:
        *(bool *)field = true;
        return true;
    case PARAM_INTEGER:
    case PARAM_POWER_OF_TWO:
        return parse_integer(param, text, field);
    case PARAM_REAL:
        return parse_real(param, text, field);
    case PARAM_CHOICE:
        return parse_choice(param, text, field);
    case PARAM_EXTENT:
        return parse_extent(param, text, field);
    case PARAM_TEXT:
    case PARAM_ANY_TEXT:
        break;
    }
    *(const char **)field = text;
    return *text != '\0' || param->kind == PARAM_ANY_TEXT;
}

// `text` is NULL where the command line gave no value.
static bool set(const ferry_param *param, const char *text, void *fields) {
    if (text && parse_value(param, text, (char *)fields + param->offset))
        return true;
    const phrase range = describe_range(param);
    const char *expected = range.text[0] ? range.text : param->value;
    if (!text || !*text)
        return FERRY_FAIL("--%s needs a value: %s", param->name, expected);
    return FERRY_FAIL("--%s is \"%s\", but must be %s", param->name, text, expected);
}

double ferry_param_get(const ferry_param *param, const void *fields) {
    const void *field = (const char *)fields + param->offset;
    if (param->kind == PARAM_INTEGER || param->kind == PARAM_POWER_OF_TWO)
        return (double)*(const int64_t *)field;
    if (param->kind == PARAM_CHOICE)
        return *(const int *)field;
    if (param->kind == PARAM_SWITCH)
        return *(const bool *)field;
    return param->kind == PARAM_REAL ? *(const double *)field : (double)NAN;
}

void ferry_param_put(const ferry_param *param, void *fields, double value) {
    void *field = (char *)fields + param->offset;
    const double within = fmin(fmax(value, param->min), param->max);
    if (param->kind == PARAM_CHOICE)
        *(int *)field = (int)value;
    else if (param->kind == PARAM_SWITCH)
        *(bool *)field = value != 0;
    else if (param->kind == PARAM_REAL)
        *(double *)field = within;
    else
        *(int64_t *)field = llround(within);
}

// ---- Defaults -----------------------------------------------------------------------------------

static const ferry_param *find(const ferry_param *params, const char *name, size_t length) {
    for (const ferry_param *param = params; param->name; param++)
        if (strlen(param->name) == length && strncmp(param->name, name, length) == 0)
            return param;
    return NULL;
}

static bool is_given(ferry_param_set table, const ferry_param *param) {
    return table.given && (*table.given & ferry_param_bit(table.params, param)) != 0;
}

bool ferry_params_reset(ferry_param_set table) {
    for (const ferry_param *param = table.params; param->name; param++)
        if (param->initial && !is_given(table, param) && !set(param, param->initial, table.fields))
            return false;
    return true;
}

// ---- The command line ---------------------------------------------------------------------------

static bool is_flag(const char *argument) {
    return strncmp(argument, "--", 2) == 0;
}

static bool refuse_unknown(const ferry_param_set *sets, size_t set_count, const char *argument) {
    char known[1024] = "";
    for (size_t i = 0; i < set_count; i++)
        for (const ferry_param *param = sets[i].params; param->name; param++)
            snprintf(known + strlen(known), sizeof known - strlen(known), " --%s", param->name);
    return FERRY_FAIL("\"%s\" is not a flag. The flags are%s", argument, known);
}

// Reads the flag at argv[*next], with its value, and moves past them.
static bool take_flag(const ferry_param_set *sets, size_t set_count, int argc, char *const *argv,
                      int *next) {
    const char *argument = argv[(*next)++];
    if (strcmp(argument, "-h") == 0)
        argument = "--help";
    const char *equals = strchr(argument, '=');
    for (size_t i = 0; i < set_count && is_flag(argument); i++) {
        const ferry_param *param = find(sets[i].params, argument + 2, strcspn(argument + 2, "="));
        if (!param)
            continue;
        if (sets[i].given)
            *sets[i].given |= ferry_param_bit(sets[i].params, param);
        if (param->kind == PARAM_SWITCH)
            return equals ? FERRY_FAIL("--%s takes no value", param->name)
                          : set(param, "", sets[i].fields);
        if (equals)
            return set(param, equals + 1, sets[i].fields);
        const bool has_value = *next < argc && !is_flag(argv[*next]);
        return set(param, has_value ? argv[(*next)++] : NULL, sets[i].fields);
    }
    return refuse_unknown(sets, set_count, argument);
}

bool ferry_params_parse(const ferry_param_set *sets, size_t set_count, int argc,
                        char *const *argv) {
    for (size_t i = 0; i < set_count; i++)
        if (!ferry_params_reset(sets[i]))
            return false;
    for (int next = 1; next < argc;)
        if (!take_flag(sets, set_count, argc, argv, &next))
            return false;
    return true;
}

void ferry_params_warn_of_idle(ferry_param_set table) {
    for (const ferry_param *param = table.params; param->name; param++)
        if (is_given(table, param) && param->idle && param->idle(table.fields))
            ferry_say("--%s has no effect: %s", param->name, param->idle(table.fields));
}

void ferry_params_print_help(const ferry_param *params) {
    const int indent = 22;
    for (const ferry_param *param = params; param->name; param++) {
        int column = printf("  --%s %s", param->name, param->value ? param->value : "");
        if (column >= indent) {
            putchar('\n');
            column = 0;
        }
        printf("%*s%s", indent - column, "", param->help);
        const phrase range = describe_range(param);
        if (range.text[0])
            printf("\n%*s%s", indent, "", range.text);
        if (param->initial)
            printf(" (default %s)", param->initial);
        putchar('\n');
    }
}
