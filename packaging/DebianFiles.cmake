# CPack runs this on the staged tree, to put it in the form that Debian expects.
file(GLOB share "${CPACK_TEMPORARY_DIRECTORY}/*${CPACK_PACKAGING_INSTALL_PREFIX}/share")
file(GLOB pages "${share}/man/man?/*")
execute_process(COMMAND gzip -9 --no-name ${pages} COMMAND_ERROR_IS_FATAL ANY)
file(RENAME "${share}/doc/ferry/LICENSE" "${share}/doc/ferry/copyright")
set(SHLIBDEPS_EXECUTABLE dpkg-shlibdeps "-L${CMAKE_CURRENT_LIST_DIR}/shlibs")
