// One level of an array's mipmap, from the level before it. A linear sample between four texels is
// their mean.
uniform sampler2DArray finer;
uniform float finer_level;
writeonly uniform image2DArray coarser;

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    vec2 uv = (vec2(texel.xy) + 0.5) / vec2(imageSize(coarser).xy);
    if (all(lessThan(uv, vec2(1))))
        imageStore(coarser, texel, textureLod(finer, vec3(uv, texel.z), finer_level));
}
