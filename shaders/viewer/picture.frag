#version 330 core
// A viewer's picture. Enlarged, each of its pixels is a sharp square. Reduced, up to 4 x 4 of them
// are averaged. A chequerboard shows through alpha.
uniform sampler2D picture; // top row first
uniform vec2 corner;       // the screen's top left, in the picture's pixels
uniform float step_size;   // and one of the screen's pixels
uniform float screen_height;
out vec4 colour;

vec3 colour_at(vec2 place, vec3 behind) {
    ivec2 texel = ivec2(floor(place));
    if (any(lessThan(texel, ivec2(0))) || any(greaterThanEqual(texel, textureSize(picture, 0))))
        return vec3(0.0);
    vec4 found = texelFetch(picture, texel, 0);
    return mix(behind, found.rgb, found.a);
}

void main() {
    vec2 pixel = floor(vec2(gl_FragCoord.x, screen_height - gl_FragCoord.y));
    ivec2 square = ivec2(pixel) >> 3;
    vec3 behind = vec3(((square.x + square.y) & 1) == 0 ? 0.4 : 0.6);
    if (step_size <= 1.0) {
        colour = vec4(colour_at(corner + step_size * (pixel + 0.5), behind), 1.0);
        return;
    }
    int count = int(min(ceil(step_size), 4.0));
    vec3 sum = vec3(0.0);
    for (int y = 0; y < count; y++)
        for (int x = 0; x < count; x++)
            sum += colour_at(corner + step_size * (pixel + (vec2(x, y) + 0.5) / float(count)), behind);
    colour = vec4(sum / float(count * count), 1.0);
}
