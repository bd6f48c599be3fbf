#version 430 core
// What every compute shader begins with.
layout(local_size_x = 8, local_size_y = 8) in;
