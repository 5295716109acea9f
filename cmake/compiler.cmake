# How every target of the project is compiled and linked.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(PLAIT_SANITIZE "" CACHE STRING "What to pass to -fsanitize=, such as thread or address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
# Tables leave out the fields that are zero, which gcc allows where any field is named.
add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-missing-field-initializers>)
# Folded constants must not depend on whether the host has fused multiply-add.
add_compile_options(-ffp-contract=off)
# Lets the library inline its own public functions.
add_compile_options(-fno-semantic-interposition)

if(PLAIT_SANITIZE)
  add_compile_options(-fsanitize=${PLAIT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PLAIT_SANITIZE})
endif()
