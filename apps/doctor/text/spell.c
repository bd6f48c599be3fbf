#include "doctor/text/spell.h"

#include <locale.h>
#include <stdbool.h>
#include <string.h>
#include <wchar.h>

#include "ferry/text.h"

// Files and reports are UTF-8, whatever the user's locale.
__attribute__((constructor)) static void use_utf8(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
}

// Returns the character's length, or 0 where the bytes are not one.
static size_t decode(const char *text, wchar_t *character) {
    const size_t length = mbrtowc(character, text, strnlen(text, 4), &(mbstate_t){0});
    return length <= 4 && *character <= 0x10ffff ? length : 0;
}

// Of the characters with no width, only accents are harmless: the others hide or reorder text.
static bool is_printable(wchar_t character) {
    return wcwidth(character) > 0 || (character >= 0x300 && character <= 0x36f);
}

static doctor_spelled spell(const char *text, size_t size, bool printable_only) {
    doctor_spelled spelled;
    size_t used = 0;
    while (*text) {
        wchar_t character = 0;
        const size_t length = decode(text, &character);
        const bool kept = length > 0 && (!printable_only || is_printable(character));
        const size_t written = kept ? length : strlen("\\x00");
        if (used + written >= size)
            break;
        if (kept)
            memcpy(spelled.text + used, text, length);
        else
            ferry_text_set(spelled.text + used, size - used, "\\x%02x", (unsigned char)*text);
        used += written;
        text += kept ? length : 1;
    }
    spelled.text[used] = '\0';
    return spelled;
}

doctor_spelled doctor_printable(const char *text) {
    return spell(text, DOCTOR_SPELLED_SIZE, true);
}

doctor_spelled doctor_valid_utf8(const char *text, size_t size) {
    return spell(text, size < DOCTOR_SPELLED_SIZE ? size : DOCTOR_SPELLED_SIZE, false);
}

doctor_spelled doctor_shell_word(const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+.,/:@";
    const int home = strncmp(text, "~/", 2) == 0 ? 2 : 0;
    const bool quoted = !*text || text[home + (int)strspn(text + home, plain)] != '\0';
    doctor_spelled word;
    FERRY_SET(word.text, "%.*s%s", home, text, quoted ? "'" : "");
    for (text += home; *text;) {
        wchar_t character = 0;
        const size_t length = decode(text, &character);
        const bool shown = length > 0 && is_printable(character);
        if (!shown)
            FERRY_APPEND(word.text, "'\"$(printf '\\%03o')\"'", (unsigned char)*text);
        else if (*text == '\'')
            FERRY_APPEND(word.text, "'\\''");
        else
            FERRY_APPEND(word.text, "%.*s", (int)length, text);
        text += shown ? length : 1;
    }
    FERRY_APPEND(word.text, "%s", quoted ? "'" : "");
    return word;
}

int doctor_columns(const char *text, size_t length) {
    int columns = 0;
    for (size_t used = 0; used < length;) {
        wchar_t character = 0;
        const size_t step = decode(text + used, &character);
        columns += step > 0 ? wcwidth(character) : 1;
        used += step > 0 ? step : 1;
    }
    return columns;
}
