cmake_minimum_required(VERSION 3.21)
project(plait VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Runs compiler pass pipelines over large SPIR-V and MLIR modules on every core")

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PLAIT_DEPENDENCIES REQUIRED IMPORTED_TARGET ck jansson)
pkg_check_modules(XXHASH REQUIRED libxxhash)
include(cmake/compiler.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS support/*.c ir/*.c runtime/*.c analysis/*.c passes/*.c spirv/*.c
     mlir/*.c driver/*.c)
add_library(plait STATIC ${sources})
target_include_directories(plait PUBLIC include PRIVATE . ${XXHASH_INCLUDE_DIRS})
target_link_libraries(plait PRIVATE PkgConfig::PLAIT_DEPENDENCIES Threads::Threads m ${CMAKE_DL_LIBS})
set_property(SOURCE driver/context.c PROPERTY COMPILE_DEFINITIONS PLAIT_VERSION="${PROJECT_VERSION}")

# What a test or a benchmark links to see the internal headers as well.
add_library(plait_internals INTERFACE)
target_include_directories(plait_internals INTERFACE .)
target_link_libraries(plait_internals INTERFACE plait PkgConfig::PLAIT_DEPENDENCIES Threads::Threads m ${CMAKE_DL_LIBS})

add_custom_target(commands)
file(GLOB tools CONFIGURE_DEPENDS tools/*.c)
foreach(source IN LISTS tools)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE plait)
  # Until every part is written.
  target_link_options(${name} PRIVATE -no-pie LINKER:--no-export-dynamic LINKER:--unresolved-symbols=ignore-all)
  add_dependencies(commands ${name})
endforeach()

pkg_check_modules(CRITERION QUIET IMPORTED_TARGET criterion)
include(CMakeDependentOption)
cmake_dependent_option(PLAIT_BUILD_TESTS "Build the tests and the benchmark programs" ON
                       "PROJECT_IS_TOP_LEVEL;CRITERION_FOUND" OFF)
if(PLAIT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
