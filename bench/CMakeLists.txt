# Each C file here is one program, bin/bench-NAME. They are built only for the target `bench-programs`.

add_custom_target(bench-programs)
file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  add_executable(bench-${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench-${name} PRIVATE test_support)
  add_dependencies(bench-programs bench-${name})
endforeach()
