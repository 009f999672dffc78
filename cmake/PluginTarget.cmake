# Fermata::plugin and its switches, for the installed package and for a subproject alike.

option(FERMATA_REPORT "Add the records that `fermata report` reads" OFF)
option(FERMATA_VERIFY "Check each frame plan, and the code that is emitted" OFF)
option(FERMATA_CONSERVATIVE "Turn Fermata's optimizations off, and its checker on" OFF)
set(FERMATA_CACHE off CACHE STRING "The coroutines whose frames are cached: off, global or all")
set_property(CACHE FERMATA_CACHE PROPERTY STRINGS off global all)
set(FERMATA_CACHE_PROMISE "" CACHE STRING "A regular expression for promise types to cache")
set(FERMATA_NO_CACHE_PROMISE "" CACHE STRING "A regular expression for promise types never to cache")
set(FERMATA_OPTIONS "" CACHE STRING "Further options of the plugin, such as -fermata-budget=4096")

string(REGEX MATCH "^[0-9]+" fermata_compiler_major "${CMAKE_CXX_COMPILER_VERSION}")

# Sets RESULT to why this project's compiler cannot load a plugin, or to nothing.
# The other arguments are the versions that there is one for, oldest first.
function(fermata_check_compiler result)
  set(${result} "" PARENT_SCOPE)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT fermata_compiler_major IN_LIST ARGN)
    list(JOIN ARGN " or " versions)
    list(GET ARGN -1 newest)
    set(${result} "Fermata needs clang ${versions}, but the C++ compiler is \
${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Configure a new build folder with \
-DCMAKE_CXX_COMPILER=clang++-${newest}." PARENT_SCOPE)
  endif()
endfunction()

# Sets RESULT to the options of the plugin that the switches stand for.
function(fermata_read_switches result)
  set(options "")
  foreach(switch IN ITEMS REPORT VERIFY CONSERVATIVE)
    if(FERMATA_${switch})
      string(TOLOWER "-fermata-${switch}" option)
      list(APPEND options ${option})
    endif()
  endforeach()
  string(TOLOWER "${FERMATA_CACHE}" mode)
  if(mode MATCHES "^(global|all)$")
    list(APPEND options -fermata-cache=${mode})
  elseif(FERMATA_CACHE)
    message(FATAL_ERROR "FERMATA_CACHE must be off, global or all, not '${FERMATA_CACHE}'.")
  endif()
  string(REGEX MATCHALL "[^; ]+" further "${FERMATA_OPTIONS}")
  set(${result} ${options} ${further} PARENT_SCOPE)
endfunction()

# Sets RESULT to the compiler flags for the switches that are regular expressions, quoted
# for SHELL: in a generator expression. The linker caches no frame, and needs none of them.
function(fermata_get_promise_flags result)
  set(flags "")
  foreach(switch IN ITEMS CACHE_PROMISE NO_CACHE_PROMISE)
    if(NOT "${FERMATA_${switch}}" STREQUAL "")
      string(TOLOWER "-fermata-${switch}" option)
      string(REPLACE "_" "-" option "${option}")
      string(REGEX REPLACE "[\\\"]" "\\\\\\0" regex "${FERMATA_${switch}}")
      string(REPLACE ">" "$<ANGLE-R>" regex "${regex}")
      # No type name contains a semicolon, so a list means any of its elements.
      string(REPLACE ";" "|" regex "${regex}")
      string(APPEND flags " -Xclang -mllvm -Xclang \"${option}=${regex}\"")
    endif()
  endforeach()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

function(fermata_set_plugin_flags)
  get_target_property(folder Fermata::plugin FERMATA_FOLDER)
  get_target_property(links_with_lld Fermata::plugin FERMATA_LINKS_WITH_LLD)
  # ccache looks at the files after --config and -load, but not --config= or -fpass-plugin=.
  set(compile "--config \"${folder}/fermata.cfg\" -Xclang -load -Xclang \"${folder}/libFermata.so\"")
  set(link "--config \"${folder}/lld.cfg\"")
  fermata_read_switches(options)
  foreach(option IN LISTS options)
    # A plain -mllvm would also reach the assembler, which loads no plugin.
    string(APPEND compile " -Xclang -mllvm -Xclang ${option}")
    string(APPEND link " -Xlinker -mllvm=${option}")
  endforeach()
  fermata_get_promise_flags(promise_flags)
  string(APPEND compile "${promise_flags}")
  set_property(TARGET Fermata::plugin PROPERTY INTERFACE_COMPILE_OPTIONS
               "$<$<COMPILE_LANGUAGE:CXX,OBJCXX>:SHELL:${compile}>")
  if(links_with_lld)
    set_property(TARGET Fermata::plugin PROPERTY INTERFACE_LINK_OPTIONS
                 "$<$<LINK_LANGUAGE:CXX,OBJCXX>:SHELL:${link}>")
  endif()
endfunction()

# Defines Fermata::plugin from the configuration files in FOLDER. The switches
# count as they stand at the end of DIRECTORY.
function(fermata_add_plugin_target folder directory)
  # Other linkers reject lld's flags. Not cached: the linker may change.
  get_directory_property(options LINK_OPTIONS)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE EXECUTABLE)
  try_compile(linked SOURCE_FROM_CONTENT linker.cpp "int main() {}" NO_CACHE
              LINK_OPTIONS ${options} -Wl,-v OUTPUT_VARIABLE banner)
  string(REGEX MATCH "LLD ${fermata_compiler_major}\\." lld "${banner}")

  add_library(Fermata::plugin INTERFACE IMPORTED GLOBAL)
  set_target_properties(Fermata::plugin PROPERTIES
    FERMATA_FOLDER "${folder}" FERMATA_LINKS_WITH_LLD "${lld}" FERMATA_LINK_OPTIONS "${options}")
  fermata_set_plugin_flags()
  cmake_language(DEFER DIRECTORY "${directory}" CALL fermata_set_plugin_flags)
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/WholeProject.cmake")
