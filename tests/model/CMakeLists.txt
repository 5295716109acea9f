# The model checker, where Relacy is installed. It simulates threads on fibers, which no sanitizer can follow.

find_path(RELACY_INCLUDE_DIR relacy/relacy.hpp)
if(NOT RELACY_INCLUDE_DIR OR PLAIT_SANITIZE)
  return()
endif()
enable_language(CXX)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
add_executable(model-check main.cpp)
target_include_directories(model-check PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
                           ${RELACY_INCLUDE_DIR})
# The code under test is C. Relacy replaces operator delete, but not its sized form.
target_compile_options(model-check PRIVATE -O1 -w -fpermissive -fno-sized-deallocation -U_FORTIFY_SOURCE)
set_target_properties(model-check PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
plait_add_test(model protocols model-check)
