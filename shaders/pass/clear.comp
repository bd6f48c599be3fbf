// Sets every texel of an image of whole numbers.
uniform uint value;
writeonly uniform uimage2D image;

void main() {
    imageStore(image, ivec2(gl_GlobalInvocationID.xy), uvec4(value));
}
