#include "ocean/scene.glsl"
#include "ocean/water/fan.glsl"

in vec2 place;
out uint code;

void main() {
    code = code_of(place);
}
