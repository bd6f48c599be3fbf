// A star is a round blob of light. Its look is four bytes: red, green, blue, and brightness.
#include "tints.glsl"

uniform mat4 view_projection;
uniform float share; // of the light, for an ordinary star

struct blob {
    vec4 place;   // in clip space
    float radius; // in pixels
    vec4 peak;    // its light, and the dust's thickness
};

// `rows` is the picture's height.
blob blob_of(uvec4 star, int number, float rows) {
    vec4 look = vec4((uvec4(star.w) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
    vec4 place = view_projection * vec4(uintBitsToFloat(star.xyz), 1);
    if (look.a == 0.0)
        place = vec4(2, 2, 2, 1); // dark matter

    // The star's light, summed over its pixels. It falls with distance more gently than real light
    // does, as if the eye adapted.
    float amount = 0.085 * share * rows * rows * pow(7.0 / max(place.w, 0.3), 0.9);
    bool is_dust = look.rgb == vec3(0);
    if (!is_dust)
        amount *= exp2(13.0 * (look.a - 0.4));
    float radius = clamp(sqrt(amount) * (is_dust ? 1.7 : 0.27), 1.5, 0.012 * rows + 1.5);

    if (tint_count > 0)
        look.rgb = pow(tint_of(number), vec3(3)); // tone mapping will make it paler again

    vec4 light = (is_dust ? vec4(0, 0, 0, 7) : vec4(look.rgb, 0)) * amount;
    return blob(place, radius, light / (0.785 * radius * radius));
}
