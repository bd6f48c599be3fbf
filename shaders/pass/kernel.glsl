// What every compute shader begins with.
#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_image_load_store : require
#extension GL_ARB_shader_image_size : require
layout(local_size_x = 8, local_size_y = 8) in;
