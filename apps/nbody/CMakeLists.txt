ferry_add_demo(SHADERS stars.vert ../blob.frag ../shrink.glsl develop.glsl)
