# A program, a static library and a fetched dependency. The switches come from the command line.
cmake_minimum_required(VERSION 3.25)
project(Whole LANGUAGES C CXX ASM)
set(CMAKE_CXX_STANDARD 20)
add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:-Werror>)

# Before Fermata is found, and before the choice of a linker.
include(FetchContent)
FetchContent_Declare(Dependency SOURCE_DIR "${PROJECT_SOURCE_DIR}/dependency")
FetchContent_MakeAvailable(Dependency)
add_link_options(${LINK_OPTIONS})

find_package(Fermata REQUIRED)
fermata_enable()

add_subdirectory(storage)
add_executable(app main.cpp checksum.c answer.s)
target_link_libraries(app PRIVATE storage dependency)
