// CUDA's header of this name does not suit MinGW. Clang and the kernels need only these from it.
#pragma once

float rsqrtf(float), rcbrtf(float), sinpif(float), cospif(float), erfcinvf(float), erfcxf(float),
    normcdff(float), normcdfinvf(float);
void sincospif(float, float *, float *);

static inline int min(int first, int second) {
    return first < second ? first : second;
}

// Clang 19 lacks this store, which differs from a plain one only in its hint to the cache.
template <typename Value> __attribute__((device)) void __stcs(Value *to, Value value) {
    *to = value;
}

template <typename Value> __attribute__((device)) Value __ldcs(const Value *from) {
    return *from;
}
