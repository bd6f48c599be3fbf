# Ferry as a stranger meets it: installed, packaged, embedded and documented.

# An outside program cannot load a library that was built for the sanitizers.
if(FERRY_SANITIZE OR NOT FERRY_INSTALL)
    return()
endif()

add_library(snapshot MODULE ../support/snapshot.c)
target_compile_definitions(snapshot PRIVATE _GNU_SOURCE)
target_link_libraries(snapshot PRIVATE glfw OpenGL::OpenGL PNG::png ${CMAKE_DL_LIBS})
set_target_properties(snapshot PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${test_folder})

set(embedded "${CMAKE_CURRENT_BINARY_DIR}/outside projects")
set(outside SET FERRY_SOURCE=${PROJECT_SOURCE_DIR} FERRY_BINARY=${PROJECT_BINARY_DIR}
    FERRY_EMBEDDED=${embedded} CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
if(FERRY_WITH_CUDA)
    list(APPEND outside CUDACXX=${CMAKE_CUDA_COMPILER})
endif()

ferry_test_program(release/installed ferry)
ferry_test(release_installed ${outside})
ferry_test(release_docs SCRIPT docs/check DISPLAY x11 ${outside})
ferry_test(release_docs_tables SCRIPT docs/tables ${outside})

if(NOT FERRY_WITH_CUDA)
    return()
endif()
ferry_test_program(support/require_gpu ferry)
ferry_test(release_docs_gpu GPU SCRIPT docs/check ARGUMENT gpu DISPLAY x11 ${outside})

foreach(way installed fetched)
    ferry_test(release_embed_${way} SCRIPT release/embed ARGUMENT ${way} ${outside})
    set_tests_properties(release_embed_${way} PROPERTIES FIXTURES_SETUP embedded)
endforeach()
ferry_test_program(release/embedded ferry)
ferry_test(release_embedded DISPLAY x11 ${outside})
ferry_test(release_embedded_gpu GPU PROGRAM release_embedded ARGUMENT gpu DISPLAY x11 ${outside})
set_tests_properties(release_embedded release_embedded_gpu PROPERTIES FIXTURES_REQUIRED embedded)
