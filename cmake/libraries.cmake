# The libraries that users link: plait::plait (shared) and plait::static. Both export only the public API.

add_library(plait SHARED)
target_link_libraries(plait PUBLIC plait_headers PRIVATE plait_objects)
# Before 1.0, each minor version may change the interface.
set_target_properties(plait PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# Hidden visibility hides nothing in an archive, where names such as `diagnose` would clash with a user's. So the
# objects are joined into one, and its hidden names made local.
set(joined ${PROJECT_BINARY_DIR}/plait.o)
add_custom_command(OUTPUT ${joined}
                   COMMAND ${CMAKE_LINKER} -r -o ${joined} $<TARGET_OBJECTS:plait_objects>
                   COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${joined}
                   DEPENDS plait_objects $<TARGET_OBJECTS:plait_objects>
                   COMMENT "Joining the objects of the static library" COMMAND_EXPAND_LISTS VERBATIM)
add_library(plait_static STATIC ${joined})
target_link_libraries(plait_static PUBLIC plait_headers PRIVATE ${PLAIT_DEPENDENCIES_LINK_LIBRARIES} pthread m
                      ${CMAKE_DL_LIBS})
set_target_properties(plait_static PROPERTIES OUTPUT_NAME plait LINKER_LANGUAGE C EXPORT_NAME static)
set_target_properties(plait_headers PROPERTIES EXPORT_NAME headers)

add_library(plait::plait ALIAS plait)
add_library(plait::static ALIAS plait_static)
add_library(plait::headers ALIAS plait_headers)
