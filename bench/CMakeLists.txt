# Each C file here is one program, bin/bench-NAME. The target `bench-programs` builds just these.

add_custom_target(bench-programs)
file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  add_executable(bench-${name} ${source})
  target_link_libraries(bench-${name} PRIVATE test_support)
  add_dependencies(bench-programs bench-${name})
endforeach()
