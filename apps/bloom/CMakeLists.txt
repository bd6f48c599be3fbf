ferry_add_demo(SHADERS scene.glsl develop.glsl)
