ferry_add_demo(SHADERS tracers.vert ../blob.frag tone_map.glsl)
