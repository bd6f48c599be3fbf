// A pass as a fragment shader.
uniform int layer;
in vec2 image_uv;
out vec4 image_texel;

vec4 shade(ivec2 texel, vec2 uv);

void main() {
    image_texel = shade(ivec2(gl_FragCoord.xy), image_uv);
}
