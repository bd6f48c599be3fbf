# A program links `ferry` after this. The tests link the CUDA double in its place.
add_library(ferry_demo STATIC
    change.c choose.c context.c create.c demo.c finish.c frame.c interactive.c interrupt.c loop.c
    memory.c options.c paint.c params.c report.c rescue.c say.c settings.c verdict.c verify.c
    compute/free_memory.c compute/processor_cpu.c compute/samples.c compute/stopwatch.c
    display/camera.c display/canvas.c display/gl.c display/headless.c display/loss.c
    display/pass.c display/relay.c display/studio.c display/window.c files/formats.c files/output.c
    files/clash.c files/place.c
    panel/diagram.c panel/panel.c panel/plot.c panel/sliders.c panel/ui.cpp)
ferry_embed_shaders(ferry_demo pass kernel.glsl pass.comp pass.vert pass.frag clear.comp
    mipmap.comp)
target_include_directories(ferry_demo PUBLIC .. ../ferry/include)
# Arithmetic that may set errno or trap cannot be vectorised. No result changes.
target_compile_options(ferry_demo INTERFACE
    "$<$<COMPILE_LANGUAGE:C>:-fno-math-errno;-fno-trapping-math>")
target_compile_definitions(ferry_demo PUBLIC GLEW_NO_GLU)
target_link_libraries(ferry_demo
    PUBLIC GLEW::glew OpenGL::OpenGL cglm::headers m
    PRIVATE ImGui::imgui glfw OpenGL::EGL PNG::png cJSON::cjson)
ferry_find_dependency(X11::xlib libx11-dev X11/Xlib.h X11)
find_package(Threads REQUIRED)
target_link_libraries(ferry_demo PRIVATE X11::xlib Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(ferry_demo INTERFACE LINKER:--wrap=glfwCreateStandardCursor) # see ui.cpp

target_sources(ferry_demo PRIVATE compute/fft_cpu.c)
target_link_libraries(ferry_demo PRIVATE KissFFT::float OpenMP::OpenMP_C)

if(FERRY_WITH_CUDA)
    target_sources(ferry_demo PRIVATE
        compute/cuda_check.c compute/fft_cuda.c compute/graphs.c compute/processor_cuda.c)
    target_include_directories(ferry_demo SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
endif()
