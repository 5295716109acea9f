# Registers every test with ctest. A test's label is the name of its folder.

function(plait_add_test label name)
  add_test(NAME ${label}/${name} COMMAND ${ARGN})
  # Without these options a sanitizer's finding inside a Criterion test would still exit 0.
  set(environment TSAN_OPTIONS=halt_on_error=1:atexit_sleep_ms=0 ASAN_OPTIONS=abort_on_error=1 PYTHONDONTWRITEBYTECODE=1
      PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support PLAIT_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  set_tests_properties(${label}/${name} PROPERTIES LABELS ${label} ENVIRONMENT "${environment}"
                       SKIP_RETURN_CODE 77)
endfunction()

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC plait_internals)

# Criterion's sandbox maps memory at addresses that ThreadSanitizer has taken.
if(NOT "${PLAIT_SANITIZE} ${CMAKE_C_FLAGS}" MATCHES "thread")
  file(GLOB unit CONFIGURE_DEPENDS unit/*.c)
  add_executable(unit-tests ${unit})
  target_link_libraries(unit-tests PRIVATE test_support PkgConfig::CRITERION)
  plait_add_test(unit all unit-tests -j1)
endif()

file(GLOB stress CONFIGURE_DEPENDS stress/*.c)
foreach(source IN LISTS stress)
  cmake_path(GET source STEM name)
  add_executable(stress-${name} ${source})
  target_link_libraries(stress-${name} PRIVATE test_support)
  plait_add_test(stress ${name} stress-${name})
endforeach()

# Only a libFuzzer build can link these. Any other still compiles them.
add_custom_target(fuzzers)
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.c)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM name)
  if(PLAIT_SANITIZE MATCHES fuzzer)
    add_executable(fuzz-${name} ${source})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT ${source})
  endif()
  target_link_libraries(fuzz-${name} PRIVATE plait_internals)
  add_dependencies(fuzzers fuzz-${name})
endforeach()

# Each is bin/plugin-NAME.so, which lit tests call %plugin-NAME.so.
add_custom_target(test-plugins)
file(GLOB plugins CONFIGURE_DEPENDS plugins/*.c)
foreach(source IN LISTS plugins)
  cmake_path(GET source STEM name)
  add_library(plugin-${name} MODULE ${source})
  target_link_libraries(plugin-${name} PRIVATE plait::headers)
  set_target_properties(plugin-${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  add_dependencies(test-plugins plugin-${name})
endforeach()

set(PLAIT_LLVM_TOOLS /usr/lib/llvm-22/bin CACHE PATH "The folder of lit, FileCheck, not and split-file")
configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/lit lit/*)
list(FILTER areas EXCLUDE REGEX "\\.")
foreach(area IN LISTS areas)
  plait_add_test(lit ${area} ${PLAIT_LLVM_TOOLS}/lit -sv ${CMAKE_CURRENT_BINARY_DIR}/lit/${area})
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */check_*.py)
foreach(script IN LISTS scripts)
  string(REGEX MATCH "(.*)/check_(.*)\\.py" matched ${script})
  plait_add_test(${CMAKE_MATCH_1} ${CMAKE_MATCH_2} python3 ${CMAKE_CURRENT_SOURCE_DIR}/${script})
endforeach()

add_subdirectory(model)
