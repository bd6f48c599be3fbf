// A pass as a compute shader. IMAGE is the image's type, and PLACE that of a place in it.
writeonly uniform IMAGE image;
int layer;

vec4 shade(ivec2 texel, vec2 uv);

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(image).xy;
    layer = int(gl_GlobalInvocationID.z);
    if (all(lessThan(texel, size)))
        imageStore(image, PLACE(gl_GlobalInvocationID),
                   shade(texel, (vec2(texel) + 0.5) / vec2(size)));
}
