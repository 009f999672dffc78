cmake_minimum_required(VERSION 3.25)
project(Fermata VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A coroutine lowering for LLVM")

option(FERMATA_BUILD_TESTS "Build Fermata's tests" ${PROJECT_IS_TOP_LEVEL})

set(FERMATA_LLVM_VERSIONS 20 21 22)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  find_program(FERMATA_CCACHE ccache)
  if(FERMATA_CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${FERMATA_CCACHE})
  endif()
else()
  include(cmake/Subproject.cmake)
endif()

include(cmake/HostLLVM.cmake)

add_subdirectory(lib)
add_subdirectory(tools)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
else()
  # The parent builds only what it links to.
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
if(FERMATA_BUILD_TESTS)
  add_subdirectory(test)
  # A test builds it against the package. This gives clang-tidy its flags.
  add_subdirectory(examples/jit EXCLUDE_FROM_ALL)
endif()
