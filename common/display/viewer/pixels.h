// From an array's elements to colours. C and CUDA both compile this, so the CPU and the kernels of
// kernels.cu give the same picture.
#pragma once

#include <ferry_display.h>
#include <math.h>
#include <string.h>

#ifdef __CUDACC__
#define FERRY_TWIN static inline __host__ __device__
#else
#define FERRY_TWIN static inline
#endif

// ---- Packing: any layout becomes that of a C array ----------------------------------------------

typedef struct ferry_packing {
    const char *from;
    char *to;
    ptrdiff_t strides[3];
    int height;
    int row_length; // in elements
    int channels;
    int element_bytes;
    bool is_aligned; // a GPU faults on a word that is not
} ferry_packing;

static inline bool ferry_has_tight_rows(const ferry_packing *job) {
    return job->strides[2] == job->element_bytes &&
           job->strides[1] == job->channels * job->element_bytes;
}

FERRY_TWIN void ferry_pack(const ferry_packing *job, int row, int index) {
    const void *from = job->from + row * job->strides[0] + index / job->channels * job->strides[1] +
                       index % job->channels * job->strides[2];
    const size_t place = (size_t)row * (size_t)job->row_length + (size_t)index;
    void *to = job->to + place * (size_t)job->element_bytes;
    const int word = job->is_aligned ? job->element_bytes : 1;
    if (word == 8)
        *(uint64_t *)to = *(const uint64_t *)from;
    else if (word == 4)
        *(uint32_t *)to = *(const uint32_t *)from;
    else if (word == 2)
        *(uint16_t *)to = *(const uint16_t *)from;
    else
        for (int i = 0; i < job->element_bytes; i++)
            ((char *)to)[i] = ((const char *)from)[i];
}

// ---- Values -------------------------------------------------------------------------------------

typedef struct ferry_values {
    const void *data; // packed
    ferry_element element;
    int channels;
    int pixels;
} ferry_values;

FERRY_TWIN double ferry_float_of(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return (double)value;
}

// A half's bits, moved to a float's places, are its value over 2 to the power of 112.
FERRY_TWIN double ferry_half_of(uint32_t bits) {
    const uint32_t size = bits & 0x7fffU;
    const double value = size >= 0x7c00U  ? ferry_float_of(size << 13U | 0x7f800000U)
                         : size < 0x0400U ? size * 0x1p-24
                                          : ferry_float_of(size << 13U) * 0x1p112;
    return bits & 0x8000U ? -value : value;
}

FERRY_TWIN double ferry_value_at(const ferry_values *values, int pixel, int channel) {
    const void *data = values->data;
    const size_t i = (size_t)pixel * (size_t)values->channels + (size_t)channel;
    // clang-format off
    switch (values->element) {
    case FERRY_UINT8:    return ((const uint8_t *)data)[i];
    case FERRY_UINT16:   return ((const uint16_t *)data)[i];
    case FERRY_UINT32:   return ((const uint32_t *)data)[i];
    case FERRY_UINT64:   return (double)((const uint64_t *)data)[i];
    case FERRY_INT8:     return ((const int8_t *)data)[i];
    case FERRY_INT16:    return ((const int16_t *)data)[i];
    case FERRY_INT32:    return ((const int32_t *)data)[i];
    case FERRY_INT64:    return (double)((const int64_t *)data)[i];
    case FERRY_FLOAT16:  return ferry_half_of(((const uint16_t *)data)[i]);
    case FERRY_BFLOAT16: return ferry_float_of((uint32_t)((const uint16_t *)data)[i] << 16U);
    case FERRY_FLOAT32:  return (double)((const float *)data)[i];
    case FERRY_FLOAT64:  return ((const double *)data)[i];
    case FERRY_BOOL:     return ((const uint8_t *)data)[i] != 0;
    }
    // clang-format on
    return 0;
}

// ---- The automatic range ------------------------------------------------------------------------

typedef struct ferry_range {
    double low;
    double high;
} ferry_range;

FERRY_TWIN ferry_range ferry_range_join(ferry_range first, ferry_range second) {
    const ferry_range both = {second.low < first.low ? second.low : first.low,
                              second.high > first.high ? second.high : first.high};
    return both;
}

// Of the finite values in every `step`th pixel, alpha apart. With none, low is above high.
FERRY_TWIN ferry_range ferry_range_of(const ferry_values *values, int first, int step) {
    ferry_range range = {HUGE_VAL, -HUGE_VAL};
    for (int pixel = first; pixel < values->pixels; pixel += step) {
        for (int channel = 0; channel < values->channels && channel < 3; channel++) {
            const double value = ferry_value_at(values, pixel, channel);
            const ferry_range one = {value, value};
            if (fabs(value) < HUGE_VAL)
                range = ferry_range_join(range, one);
        }
    }
    return range;
}

// ---- Colours, as 0xAABBGGRR ---------------------------------------------------------------------

#define FERRY_NAN_COLOUR 0xffff00ffU // magenta, which is in no colour map

enum {
    FERRY_PALETTE_SIZE = 256
};

typedef struct ferry_colouring {
    ferry_values values;
    uint32_t *rgba;
    // In halves, since the span of two doubles may be too large for one.
    double half_low;
    double per_half; // 1 over half the span; infinite if there is no span
    double per_alpha;
    uint32_t palette[FERRY_PALETTE_SIZE];
} ferry_colouring;

// NaN gives 0.
FERRY_TWIN uint32_t ferry_level_from(double level) {
    if (level >= 255)
        return 255;
    return level > 0 ? (uint32_t)level : 0;
}

FERRY_TWIN uint32_t ferry_colour_at(const ferry_colouring *job, int pixel) {
    uint32_t colour = job->values.channels == 4 ? 0 : 0xff000000U;
    for (int channel = 0; channel < job->values.channels; channel++) {
        const double value = ferry_value_at(&job->values, pixel, channel);
        if (isnan(value))
            return FERRY_NAN_COLOUR;
        const double share =
            channel == 3 ? value * job->per_alpha : (value / 2 - job->half_low) * job->per_half;
        if (job->values.channels == 1)
            return job->palette[ferry_level_from(share * FERRY_PALETTE_SIZE)];
        colour |= ferry_level_from(share * 255 + 0.5) << (8U * (unsigned)channel);
    }
    return colour;
}
