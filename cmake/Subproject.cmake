# Fermata within another project, by add_subdirectory or FetchContent.

option(FERMATA_LIBRARY_ONLY "Leave out Fermata::plugin, and accept any compiler" OFF)
if(NOT FERMATA_LIBRARY_ONLY)
  include(cmake/PluginTarget.cmake)
  fermata_check_compiler(problem ${FERMATA_LLVM_VERSIONS})
  if(problem)
    message(FATAL_ERROR "${problem}")
  elseif(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "The plugin runs in the compiler, so a cross build cannot make it. "
                        "Install Fermata, and use find_package(Fermata).")
  endif()
  # The plugin must match the compiler.
  set(FERMATA_LLVM_VERSIONS ${fermata_compiler_major})
  get_directory_property(parent PARENT_DIRECTORY)
  fermata_add_plugin_target("${PROJECT_BINARY_DIR}/lib" "${parent}")
  add_dependencies(Fermata::plugin FermataConfigs)
endif()
set_directory_properties(PROPERTIES FERMATA_EXCLUDE ON)

# This code runs inside LLVM, so the parent's sanitizers, C++ library and
# warnings do not suit it. The changes reach no further than this directory.
foreach(flags IN ITEMS C_FLAGS CXX_FLAGS EXE_LINKER_FLAGS MODULE_LINKER_FLAGS
                       INTERPROCEDURAL_OPTIMIZATION CXX_CLANG_TIDY
                       CXX_SCAN_FOR_MODULES COMPILE_WARNING_AS_ERROR)
  set(CMAKE_${flags} "")
endforeach()
foreach(property IN ITEMS COMPILE_OPTIONS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES
                          LINK_OPTIONS LINK_LIBRARIES)
  set_directory_properties(PROPERTIES ${property} "")
endforeach()
