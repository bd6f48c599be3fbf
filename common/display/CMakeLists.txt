add_library(ferry_display STATIC canvas.c display.c gl.c headless.c loss.c readback.c window.c)
ferry_headers(ferry_display PUBLIC backend.h canvas.h display.h gl.h loss.h status.h)
target_compile_definitions(ferry_display PUBLIC GLEW_NO_GLU PRIVATE _GNU_SOURCE)
target_link_libraries(ferry_display
    PUBLIC ferry_base ferry_plan ferry_api GLEW::glew OpenGL::OpenGL
    PRIVATE glfw OpenGL::EGL X11::xlib Threads::Threads ${CMAKE_DL_LIBS})
