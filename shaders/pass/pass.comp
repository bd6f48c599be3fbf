// A pass as a compute shader.
uniform int layer;
writeonly uniform image2D image;

vec4 shade(ivec2 texel, vec2 uv);

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(image);
    if (all(lessThan(texel, size)))
        imageStore(image, texel, shade(texel, (vec2(texel) + 0.5) / vec2(size)));
}
