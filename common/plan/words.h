// A plan in words, for people. Programs decide on the ids, so these may be reworded freely.
#pragma once

#include "plan/plan.h"

typedef struct ferry_words {
    char why[FERRY_MESSAGE_SIZE]; // a clause
    char fix[FERRY_MESSAGE_SIZE]; // a sentence with no full stop; empty if there is nothing to fix
} ferry_words;

// A name that scripts can rely on, such as "display-software". NULL for an id that is not known.
const char *ferry_reason_word(ferry_reason reason);

// The clause for one cause.
ferry_message ferry_explain_cause(const ferry_machine *machine, ferry_cause cause);

// Why a choice was made, or why it was refused and what to do about that.
ferry_words ferry_explain_choice(const ferry_machine *machine, const ferry_request *request,
                                 ferry_choice choice);

// The same as one message, which also names the variables that had a part in it.
ferry_message ferry_explain(const ferry_machine *machine, const ferry_request *request,
                            ferry_choice choice);

// Appends everything that was weighed, one line each.
void ferry_explain_machine(const ferry_machine *machine, const ferry_plan *plan, char *text,
                           size_t capacity);
