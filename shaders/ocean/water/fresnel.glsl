// The share of light that water mirrors, by Schlick's approximation.
float fresnel(float cosine) {
    float grazing = 1.0 - saturate(cosine), grazing2 = grazing * grazing;
    return 0.02 + 0.98 * grazing2 * grazing2 * grazing;
}
