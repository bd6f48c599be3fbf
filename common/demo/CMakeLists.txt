add_library(ferry_demo STATIC
    capture.c change.c device_list.c formats.c input.c loop.c main.c memory.c options.c report.c
    route.c settings.c simulation.c solver.c snapshot.c state.c timeline.c tracer.c
    panel/chart.c panel/devices.c panel/diagram.c panel/panel.c panel/params.c panel/plot.c
    panel/ui.cpp panel/ui_input.cpp
    render/camera.c render/graph.c render/graph_build.c render/tint.c)
ferry_headers(ferry_demo PUBLIC demo.h solver.h render/camera.h render/graph.h render/tint.h)
ferry_embed_shaders(ferry_demo pass compute.glsl pass.comp pass.vert pass.frag clear.comp
    darken.comp stretch.comp mipmap.comp tint.glsl)
target_link_libraries(ferry_demo
    PUBLIC ferry_compute ferry_display cglm::headers PRIVATE ferry_serve ImGui::imgui PNG::png)
if(WIN32)
    target_sources(ferry_demo INTERFACE
        $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${CMAKE_CURRENT_SOURCE_DIR}/os/windows_optimus.c>)
endif()
