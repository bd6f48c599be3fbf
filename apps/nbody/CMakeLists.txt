ferry_add_demo(SHADERS stars.vert ../blob.frag sums.comp summed.glsl ../downsample.glsl
    halve.glsl near_glow.glsl glow.glsl tone_map.glsl)
