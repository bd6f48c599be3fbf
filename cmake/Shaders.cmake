# Embeds GLSL in a program, so that it runs from any folder.
#
#     ferry_embed_shaders(TARGET FOLDER water.vert ...)
#
# gives the target a "shaders.h" that defines shader_water_vert and so on. A line such as
# #include "ocean/scene.glsl" is replaced by that file. That path and FOLDER are under shaders/.

if(NOT CMAKE_SCRIPT_MODE_FILE)
    function(ferry_embed_shaders target folder)
        set(root ${PROJECT_SOURCE_DIR}/shaders)
        set(header ${CMAKE_CURRENT_BINARY_DIR}/${target}-generated/shaders.h)
        file(GLOB_RECURSE all_shaders CONFIGURE_DEPENDS ${root}/*)
        add_custom_command(
            OUTPUT ${header}
            COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DFOLDER=${folder} -DHEADER=${header}
                    "-DSHADERS=${ARGN}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${all_shaders} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            VERBATIM)
        target_sources(${target} PRIVATE ${header})
        target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}-generated)
    endfunction()
    return()
endif()

set(definitions "#pragma once\n")
foreach(shader IN LISTS SHADERS)
    file(READ ${ROOT}/${FOLDER}/${shader} source)
    while(source MATCHES "#include \"([^\"]+)\"")
        file(READ ${ROOT}/${CMAKE_MATCH_1} included)
        string(REPLACE "${CMAKE_MATCH_0}" "${included}" source "${source}")
    endwhile()
    string(HEX "${source}" hex)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
    get_filename_component(name ${shader} NAME)
    string(MAKE_C_IDENTIFIER shader_${name} identifier)
    string(APPEND definitions "static const char ${identifier}[] = {${bytes}0};\n")
endforeach()
file(WRITE ${HEADER} "${definitions}")
