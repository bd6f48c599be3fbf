#include "doctor/diagnosis/entries.h"

#include <string.h>
#include <strings.h>

static ferry_quoted quote_part(const char *text, int length) {
    char part[FERRY_NAME_SIZE];
    FERRY_SET(part, "%.*s", length, text);
    return ferry_quote(part);
}

ferry_quoted doctor_entry_quoted(const ferry_entry *entry) {
    return quote_part(entry->text, entry->length);
}

const char *doctor_entry_verdict(const ferry_entry *entry) {
    static const char *const names[] = {
        [FERRY_ENTRY_SELECTS] = "selects",       [FERRY_ENTRY_DISPLACED] = "displaced",
        [FERRY_ENTRY_REPEATS] = "repeats",       [FERRY_ENTRY_MALFORMED] = "malformed",
        [FERRY_ENTRY_OTHER_KIND] = "other-kind", [FERRY_ENTRY_NO_MATCH] = "no-match",
        [FERRY_ENTRY_AMBIGUOUS] = "ambiguous",   [FERRY_ENTRY_UNREAD] = "unread",
    };
    return names[entry->verdict];
}

bool doctor_entry_has_junk(const ferry_entry *entry) {
    return entry->candidate != FERRY_NO_GPU && (entry->length_read < entry->length || entry->wraps);
}

const ferry_entry *doctor_entry_that_stops(const doctor_listing *listing) {
    for (int i = 0; i < listing->rules.entry_count; i++) {
        const ferry_entry *entry = &listing->rules.entries[i];
        if (entry->verdict > FERRY_ENTRY_DISPLACED)
            return i > 0 && entry->text[strspn(entry->text, ", ")] == '\0' ? NULL : entry;
    }
    return NULL;
}

bool doctor_is_switched_off(const char *value) {
    return value && (!*value || (strncmp(value, "-1", 2) == 0 &&
                                 value[2 + strspn(value + 2, " \t\r\n")] == '\0'));
}

// ---- Meanings -----------------------------------------------------------------------------------

static bool holds(const ferry_entry *entry, const char *characters) {
    return strcspn(entry->text, characters) < (size_t)entry->length;
}

static bool is_ascii(const ferry_entry *entry) {
    for (int i = 0; i < entry->length; i++)
        if ((unsigned char)entry->text[i] > 0x7f)
            return false;
    return true;
}

static const char *invisible_cause(const ferry_entry *entry) {
    if (holds(entry, "\r"))
        return " (\\x0d is a carriage return, from a script with Windows line endings)";
    return is_ascii(entry) ? "" : " (the \\x bytes are not ASCII, however they look on screen)";
}

static const char *why_malformed(const ferry_entry *entry) {
    const char *text = entry->text + strspn(entry->text, " \t");
    if (text >= entry->text + entry->length)
        return "is empty";
    if (holds(entry, "\"'[]()"))
        return "has quotes or brackets, which CUDA takes as part of the value";
    if (strncmp(entry->text, "GPU-", 4) == 0 || strncmp(entry->text, "MIG-", 4) == 0)
        return "has something other than hexadecimal digits after its prefix";
    if (strncasecmp(text, "GPU-", 4) == 0 || strncasecmp(text, "MIG-", 4) == 0)
        return "must begin with GPU- or MIG-, in capitals and with no space in front";
    if (strncasecmp(text, "all", 3) == 0 || strncasecmp(text, "none", 4) == 0)
        return "is a word of NVIDIA_VISIBLE_DEVICES, and means nothing to CUDA";
    return "is neither a number nor a UUID that begins with GPU- or MIG-";
}

static void say_no_match(const doctor_listing *listing, const ferry_entry *entry,
                         ferry_message *words) {
    if (listing->device_count == 0) {
        FERRY_SET(words->text, "cannot name a GPU, since the driver lists none");
        return;
    }
    if (!entry->is_number) {
        FERRY_SET(words->text, "is not the UUID of any GPU here");
        return;
    }
    if (entry->length_read < entry->length || entry->wraps)
        FERRY_SET(words->text, "is read as %d, which ", (int)(int32_t)entry->number);
    FERRY_APPEND(words->text, "is not the number of any GPU here");
    const int last = listing->candidates[listing->device_count - 1].index;
    if (last == 0)
        FERRY_APPEND(words->text, " (the only one is 0)");
    if (last > 0)
        FERRY_APPEND(words->text, " (they run from 0 to %d)", last);
}

static void say_named(const doctor_listing *listing, const ferry_entry *entry,
                      ferry_message *words) {
    const doctor_device device = listing->devices[entry->candidate];
    FERRY_SET(words->text, "%s %s%s (%s)",
              entry->verdict == FERRY_ENTRY_SELECTS ? "selects" : "names",
              device.instance ? "a MIG instance of " : "",
              device.gpu->name[0] ? device.gpu->name : "a GPU", doctor_device_uuid(device));
    if (entry->verdict == FERRY_ENTRY_REPEATS)
        FERRY_APPEND(words->text, " a second time");
    if (entry->verdict == FERRY_ENTRY_DISPLACED)
        FERRY_APPEND(words->text, ", which %s beside a MIG instance",
                     device.instance ? "this driver does not list" : "CUDA never lists");
    if (entry->wraps)
        FERRY_APPEND(words->text, "; the number is cut to 32 bits, which leaves %u", entry->number);
    if (entry->length_read < entry->length)
        FERRY_APPEND(
            words->text, "; %s is ignored",
            quote_part(entry->text + entry->length_read, entry->length - entry->length_read).text);
}

ferry_message doctor_entry_meaning(const doctor_listing *listing, const ferry_entry *entry) {
    ferry_message words = {""};
    switch (entry->verdict) {
    case FERRY_ENTRY_SELECTS:
    case FERRY_ENTRY_DISPLACED:
    case FERRY_ENTRY_REPEATS:
        say_named(listing, entry, &words);
        break;
    case FERRY_ENTRY_MALFORMED:
        FERRY_SET(words.text, "%s", why_malformed(entry));
        break;
    case FERRY_ENTRY_OTHER_KIND:
        FERRY_SET(words.text, "is %s, and the two kinds do not mix",
                  entry->is_number ? "a number among UUIDs" : "a UUID among numbers");
        break;
    case FERRY_ENTRY_NO_MATCH:
        say_no_match(listing, entry, &words);
        break;
    case FERRY_ENTRY_AMBIGUOUS:
        FERRY_SET(words.text, "is the beginning of more than one UUID");
        break;
    case FERRY_ENTRY_UNREAD:
        FERRY_SET(words.text, "is never read, since the list has ended");
        return words;
    }
    FERRY_APPEND(words.text, "%s", invisible_cause(entry));
    return words;
}
