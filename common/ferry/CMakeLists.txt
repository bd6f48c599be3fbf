# The core is everything but the kernel and the CUDA runtime, which the tests replace with a double.
add_library(ferry_core OBJECT
    cause.c channel.c error.c ferry.c frames.c gl.c image.c plan.c request.c ring.c self_check.c
    text.c trace.c machine/machine.c machine/visibility.c routes/cpu.c)
target_include_directories(ferry_core PUBLIC include ..)
set_target_properties(ferry_core PROPERTIES POSITION_INDEPENDENT_CODE ON)

# GL's headers only: its functions come from the program's get_proc_address.
find_path(FERRY_GL_HEADERS GL/glext.h REQUIRED)
target_include_directories(ferry_core SYSTEM PUBLIC ${FERRY_GL_HEADERS})

add_library(ferry STATIC $<TARGET_OBJECTS:ferry_core>)
add_library(Ferry::ferry ALIAS ferry)
target_include_directories(ferry PUBLIC include PRIVATE ..)
set_target_properties(ferry PROPERTIES POSITION_INDEPENDENT_CODE ON)

if(FERRY_WITH_CUDA)
    target_sources(ferry_core PRIVATE
        cuda_status.c gpu.c machine/gpus.c routes/direct.c routes/exported.c routes/imported.c
        routes/marks.c routes/peer.c routes/registered.c routes/staged.c)
    target_include_directories(ferry_core SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
    target_sources(ferry PRIVATE pattern.cu)
    # The static runtime loads the driver when first called, so a program starts without one.
    # nvcc's launch code needs the C++ runtime, which a C project would not otherwise link.
    target_link_libraries(ferry PUBLIC CUDA::cudart_static PRIVATE stdc++)
else()
    target_sources(ferry_core PRIVATE gpu_absent.c)
endif()
