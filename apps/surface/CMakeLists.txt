ferry_add_demo(SHADERS backdrop.glsl mesh.vert glaze.frag)
