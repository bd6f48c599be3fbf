// CUDA_VISIBLE_DEVICES in words, one entry at a time. Pure.
#pragma once

#include "doctor/diagnosis/listing.h"

// As it was written, in quotes, with invisible bytes spelled out.
ferry_quoted doctor_entry_quoted(const ferry_entry *entry);

// One word for scripts: "selects", "no-match" and so on.
const char *doctor_entry_verdict(const ferry_entry *entry);

// What the driver makes of it, as a clause that follows the entry.
ferry_message doctor_entry_meaning(const doctor_listing *listing, const ferry_entry *entry);

// Whether the driver reads something other than what was written, and says nothing.
bool doctor_entry_has_junk(const ferry_entry *entry);

// The entry that ends the list early, or NULL. A final comma loses nothing, so it does not count.
const ferry_entry *doctor_entry_that_stops(const doctor_listing *listing);

// Whether the value is one of the two that people use to switch CUDA off.
bool doctor_is_switched_off(const char *value);
