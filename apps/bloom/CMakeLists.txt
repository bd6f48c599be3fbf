ferry_add_demo(SHADERS scene.glsl tone_map.glsl)
