cmake_minimum_required(VERSION 3.21)
project(plait VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Runs compiler pass pipelines over large SPIR-V and MLIR modules on every core")

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PLAIT_DEPENDENCIES REQUIRED IMPORTED_TARGET ck jansson)
pkg_check_modules(XXHASH REQUIRED libxxhash)
include(GNUInstallDirs)
include(cmake/compiler.cmake)

# The public headers alone: all that a plugin needs, since it finds the functions in the program that loads it.
add_library(plait_headers INTERFACE)
target_include_directories(plait_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set(plait_dependencies PkgConfig::PLAIT_DEPENDENCIES Threads::Threads m ${CMAKE_DL_LIBS})

# Everything is compiled once, here. Tests and benchmarks link plait_internals, and see every name and header.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS support/*.c ir/*.c runtime/*.c analysis/*.c passes/*.c spirv/*.c
     mlir/*.c driver/*.c)
add_library(plait_objects OBJECT ${sources})
set_target_properties(plait_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(plait_objects PUBLIC . ${XXHASH_INCLUDE_DIRS})
target_link_libraries(plait_objects PUBLIC plait_headers ${plait_dependencies})
set_property(SOURCE driver/context.c PROPERTY COMPILE_DEFINITIONS PLAIT_VERSION="${PROJECT_VERSION}")
add_library(plait_internals STATIC EXCLUDE_FROM_ALL)
target_link_libraries(plait_internals PUBLIC plait_objects)

# The commands hold the library, so that they start sooner, and export its API to plugins.
file(GLOB tools CONFIGURE_DEPENDS tools/*.c)
set(plait_commands)
foreach(source IN LISTS tools)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  add_executable(plait::${name} ALIAS ${name})
  target_link_libraries(${name} PRIVATE plait_objects)
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
  list(APPEND plait_commands ${name})
endforeach()

include(cmake/libraries.cmake)
if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(commands DEPENDS ${plait_commands})
  include(cmake/install.cmake)
endif()

pkg_check_modules(CRITERION QUIET IMPORTED_TARGET criterion)
include(CMakeDependentOption)
cmake_dependent_option(PLAIT_BUILD_TESTS "Build the tests, the examples and the benchmark programs" ON
                       "PROJECT_IS_TOP_LEVEL;CRITERION_FOUND" OFF)
if(PLAIT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(examples)
endif()
