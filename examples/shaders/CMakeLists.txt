# Compiles a folder of GLSL shaders with glslang, then optimizes them all in one run of plait-opt.
cmake_minimum_required(VERSION 3.21)
project(shaders LANGUAGES C)

find_package(plait REQUIRED)
find_program(GLSLANG glslangValidator REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.vert *.frag *.comp)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  add_custom_command(OUTPUT raw/${name}.spv DEPENDS ${source}
                     COMMAND ${GLSLANG} --quiet -V ${source} -o raw/${name}.spv VERBATIM)
  list(APPEND compiled ${PROJECT_BINARY_DIR}/raw/${name}.spv)
  list(APPEND optimized spirv/${name}.spv)
endforeach()

add_custom_command(OUTPUT ${optimized} DEPENDS ${compiled}
                   COMMAND plait::plait-opt -O --strip-debug --out-dir spirv ${compiled} VERBATIM)
add_custom_target(shaders ALL DEPENDS ${optimized})
