cmake_minimum_required(VERSION 3.21)
project(plait VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPENDENCIES REQUIRED IMPORTED_TARGET ck jansson)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS support/*.c ir/*.c runtime/*.c analysis/*.c passes/*.c spirv/*.c
     mlir/*.c driver/*.c)
add_library(plait STATIC ${sources})
target_include_directories(plait PUBLIC include PRIVATE .)
target_compile_definitions(plait PRIVATE _GNU_SOURCE)
target_link_libraries(plait PRIVATE PkgConfig::DEPENDENCIES Threads::Threads m)
