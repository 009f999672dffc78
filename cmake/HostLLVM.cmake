# The LLVM that Fermata is built against. lib/Support/Host.h is its C++ half.
# It is one of FERMATA_LLVM_VERSIONS, and FERMATA_LLVM_MAJOR says which.

# Sets RESULT to the folder of LLVM's CMake package: that of the compiler's own
# toolchain, if its version will do, or else Debian's newest.
function(fermata_guess_llvm result)
  set(folders "")
  foreach(major IN LISTS FERMATA_LLVM_VERSIONS)
    list(PREPEND folders /usr/lib/llvm-${major}/lib/cmake/llvm)
  endforeach()
  string(REGEX MATCH "^[0-9]+" major "${CMAKE_CXX_COMPILER_VERSION}")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND major IN_LIST FERMATA_LLVM_VERSIONS)
    # This is PREFIX/lib/clang/MAJOR, also behind a wrapper such as ccache.
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${CMAKE_CXX_COMPILER_ARG1} -print-resource-dir
                    OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
    cmake_path(SET folders NORMALIZE "${resources}/../../cmake/llvm")
  endif()
  foreach(folder IN LISTS folders)
    if(EXISTS "${folder}/LLVMConfig.cmake")
      set(${result} "${folder}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

if(NOT LLVM_DIR AND NOT LLVM_ROOT)
  fermata_guess_llvm(fermata_llvm_folder)
  set(LLVM_DIR "${fermata_llvm_folder}" CACHE PATH "The folder of LLVMConfig.cmake" FORCE)
endif()
find_package(LLVM REQUIRED CONFIG)
set(FERMATA_LLVM_MAJOR ${LLVM_VERSION_MAJOR})
if(NOT FERMATA_LLVM_MAJOR IN_LIST FERMATA_LLVM_VERSIONS)
  list(JOIN FERMATA_LLVM_VERSIONS " or " fermata_versions)
  message(FATAL_ERROR "Fermata needs LLVM ${fermata_versions}, but ${LLVM_DIR} is of LLVM \
${FERMATA_LLVM_MAJOR}. Install the headers of your compiler's LLVM, or set LLVM_DIR.")
elseif(NOT TARGET LLVM)
  message(FATAL_ERROR "Fermata needs LLVM as a shared library, and ${LLVM_DIR} has none.")
endif()

# What it takes to compile against LLVM's headers.
add_library(FermataLLVMHeaders INTERFACE IMPORTED GLOBAL)
target_include_directories(FermataLLVMHeaders INTERFACE ${LLVM_INCLUDE_DIRS})
separate_arguments(fermata_definitions NATIVE_COMMAND ${LLVM_DEFINITIONS})
target_compile_options(FermataLLVMHeaders INTERFACE ${fermata_definitions})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(FermataLLVMHeaders INTERFACE -fno-rtti)
endif()

# Defines Fermata::library from the target CORE and the public headers in FOLDER.
function(fermata_add_library_target core folder)
  # The imported target LLVM is visible only in this directory.
  get_target_property(llvm LLVM LOCATION)
  add_library(Fermata::library INTERFACE IMPORTED GLOBAL)
  target_include_directories(Fermata::library INTERFACE "${folder}")
  target_compile_features(Fermata::library INTERFACE cxx_std_17)
  target_link_libraries(Fermata::library INTERFACE
    $<LINK_ONLY:${core}> FermataLLVMHeaders "${llvm}")
endfunction()
