#include "ocean/scene.glsl"
#include "ocean/water/fan.glsl"

in vec2 place;
out uint id;

void main() {
    id = id_of(place);
}
