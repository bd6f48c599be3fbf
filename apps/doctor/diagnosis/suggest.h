// Works out the CUDA_VISIBLE_DEVICES that was probably meant. Pure.
#pragma once

#include "doctor/diagnosis/listing.h"

enum {
    DOCTOR_MOST_SELECTED = 64 // as many UUIDs as the driver reads
};

typedef struct doctor_selection {
    int count;
    doctor_device devices[DOCTOR_MOST_SELECTED];
    bool guessed; // the value gave no clue, so this is every GPU
} doctor_selection;

typedef struct doctor_value {
    char text[DOCTOR_MOST_SELECTED * FERRY_ID_SIZE];
} doctor_value;

// Fails for what is there already, and for what CUDA could not list.
bool doctor_select(const doctor_listing *listing, doctor_selection *selection,
                   doctor_device device);

// Whether `value` reads like a try at switching CUDA off: none, -2, a pair of quotes.
bool doctor_means_no_gpu(const char *value);

// Reads `value` as a person would. Numbers are taken as nvidia-smi's, since people get them there.
doctor_selection doctor_suggest(const doctor_listing *listing, const char *value);

// By UUID, which no reordering can turn into another GPU.
doctor_value doctor_selection_value(const doctor_listing *listing,
                                    const doctor_selection *selection);
