# A user's project, which takes plait from the git repository at PLAIT_URL.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)

include(FetchContent)
FetchContent_Declare(plait GIT_REPOSITORY ${PLAIT_URL} GIT_TAG ${PLAIT_COMMIT})
FetchContent_MakeAvailable(plait)

add_executable(optimize ${plait_SOURCE_DIR}/examples/optimize.c)
target_link_libraries(optimize PRIVATE plait::plait)
