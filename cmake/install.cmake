# What `cmake --install` puts in place, and the Debian package that `cpack` makes of it.

install(TARGETS plait plait_static plait_headers ${plait_commands} EXPORT plait)
install(DIRECTORY include/plait TYPE INCLUDE)
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/plait)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(plait-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT plait NAMESPACE plait:: FILE plait-config.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/plait-config-version.cmake DESTINATION ${package_folder})

# Its paths are relative to the file, so that it is right under whatever prefix it lands.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE headers_from_libraries)
configure_file(cmake/plait.pc.in plait.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/plait.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT CMAKE_CROSSCOMPILING)
  list(TRANSFORM plait_commands APPEND .1 OUTPUT_VARIABLE manuals)
  foreach(command IN LISTS plait_commands)
    add_custom_command(OUTPUT ${command}.1
                       COMMAND ${CMAKE_COMMAND} -DCOMMAND=$<TARGET_FILE:${command}> -DVERSION=${PROJECT_VERSION}
                               -P ${PROJECT_SOURCE_DIR}/cmake/manual.cmake
                       DEPENDS ${command} cmake/manual.cmake VERBATIM)
    install(FILES ${PROJECT_BINARY_DIR}/${command}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  endforeach()
  add_custom_target(manuals ALL DEPENDS ${manuals})
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The plait authors")
set(CPACK_PACKAGE_DESCRIPTION "plait-opt, plait-link, and the C library with its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libck-dev, libjansson-dev") # for the static library
include(CPack)
