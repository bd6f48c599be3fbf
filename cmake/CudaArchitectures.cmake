# Machine code for each family that this nvcc knows, which serves the family's later members too,
# and PTX for the newest, which serves GPUs still to come.
function(ferry_default_architectures nvcc result)
    execute_process(COMMAND "${nvcc}" --list-gpu-code OUTPUT_VARIABLE listing)
    string(REGEX MATCHALL "[0-9]+" known "${listing}")
    list(SORT known COMPARE NATURAL)
    set(last_family 0)
    foreach(architecture IN LISTS known)
        math(EXPR family "${architecture} / 10")
        if(NOT family EQUAL last_family)
            list(APPEND chosen ${architecture}-real)
            set(newest ${architecture})
            set(last_family ${family})
        elseif(architecture EQUAL 87 AND CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
            list(APPEND chosen 87-real) # Jetson Orin does not run a desktop GPU's machine code
        endif()
    endforeach()
    set(${result} ${chosen} ${newest}-virtual PARENT_SCOPE)
endfunction()
