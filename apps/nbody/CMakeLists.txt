ferry_add_demo(SHADERS stars.vert ../blob.frag ../downsample.glsl tone_map.glsl)
