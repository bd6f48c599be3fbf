# Gives a target its own folder's headers, and gives its users only those that it names:
#
#     ferry_headers(ferry_plan PUBLIC plan.h request.h)
#
# No source folder is on an include path. Each header that may be included gets a one-line stand-in
# in the build folder, such as plan/request.h, so a wrong include does not compile.
# A test that looks inside a folder links TARGET_private.

function(ferry_forward_headers target folder)
    get_filename_component(layer ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    file(GLOB_RECURSE stale ${folder}/*)
    foreach(header IN LISTS ARGN)
        set(stand_in ${folder}/${layer}/${header})
        list(REMOVE_ITEM stale ${stand_in})
        file(CONFIGURE OUTPUT ${stand_in} CONTENT
             "#include \"@CMAKE_CURRENT_SOURCE_DIR@/@header@\"\n" @ONLY)
    endforeach()
    if(stale)
        file(REMOVE ${stale})
    endif()
    add_library(${target} INTERFACE)
    target_include_directories(${target} INTERFACE ${folder})
endfunction()

function(ferry_headers target)
    cmake_parse_arguments(HEADERS "" "" PUBLIC ${ARGN})
    file(GLOB_RECURSE all RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.h *.cuh)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}-headers)
    ferry_forward_headers(${target}_private ${folder}/private ${all})
    ferry_forward_headers(${target}_public ${folder}/public ${HEADERS_PUBLIC})
    target_link_libraries(${target} PRIVATE ${target}_private INTERFACE ${target}_public)
endfunction()
