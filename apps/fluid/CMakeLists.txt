ferry_add_demo(SHADERS tracers.vert ../blob.frag develop.glsl)
