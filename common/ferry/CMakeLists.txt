set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)

# The core is everything but the kernel and the CUDA runtime, which the tests replace with a double.
add_library(ferry_core OBJECT
    cause.c channel.c error.c ferry.c frames.c gl.c image.c plan.c request.c ring.c self_check.c
    text.c trace.c machine/machine.c machine/visibility.c routes/cpu.c)
target_include_directories(ferry_core PUBLIC include ..)

# GL's headers only: its functions come from the program's get_proc_address.
find_path(FERRY_GL_HEADERS GL/glext.h)
if(NOT FERRY_GL_HEADERS)
    message(FATAL_ERROR "GL/glext.h is missing. Install libgl-dev, or use ./run.")
endif()
target_include_directories(ferry_core SYSTEM PUBLIC ${FERRY_GL_HEADERS})

if(FERRY_WITH_CUDA)
    target_sources(ferry_core PRIVATE
        cuda_status.c gpu.c machine/gpus.c routes/direct.c routes/exported.c routes/imported.c
        routes/marks.c routes/peer.c routes/registered.c routes/staged.c)
    target_include_directories(ferry_core SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
    add_library(ferry_kernel OBJECT pattern.cu)
    target_include_directories(ferry_kernel PRIVATE include ..)
else()
    target_sources(ferry_core PRIVATE gpu_absent.c)
endif()

function(ferry_add_library target kind)
    add_library(${target} ${kind} $<TARGET_OBJECTS:ferry_core>)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    if(FERRY_WITH_CUDA)
        target_sources(${target} PRIVATE $<TARGET_OBJECTS:ferry_kernel>)
        # The static runtime loads the driver when first called, so a program starts without one.
        # nvcc's launch code needs the C++ runtime, which a C project would not otherwise link.
        target_link_libraries(${target} PRIVATE CUDA::cudart_static stdc++)
    endif()
endfunction()

# For Ferry's own programs, and for a project that builds Ferry as a part of itself.
ferry_add_library(ferry STATIC)
add_library(Ferry::ferry ALIAS ferry)

# The one that is installed. Its CUDA runtime is hidden, so a program may bring any other.
if(FERRY_INSTALL)
    ferry_add_library(ferry_shared SHARED)
    set_target_properties(ferry_shared PROPERTIES OUTPUT_NAME ferry EXPORT_NAME ferry
        VERSION ${PROJECT_VERSION} SOVERSION 0)
    target_link_options(ferry_shared PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
