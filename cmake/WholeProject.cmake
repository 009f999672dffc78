# fermata_enable(), which needs Fermata::plugin.

# Turns Fermata on for every target of the build, wherever and whenever it is defined.
function(fermata_enable)
  if(ARGC)
    message(FATAL_ERROR "fermata_enable() takes no arguments. The switches are variables, such as "
                        "FERMATA_REPORT, and one target links to Fermata::plugin.")
  endif()
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL fermata_enable_in_directory .)
endfunction()

function(fermata_enable_in_directory directory)
  get_property(excluded DIRECTORY "${directory}" PROPERTY FERMATA_EXCLUDE)
  if(excluded)
    return()
  endif()
  get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    fermata_enable_in_target(${target})
  endforeach()
  get_property(subdirectories DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    fermata_enable_in_directory("${subdirectory}")
  endforeach()
endfunction()

# A library that linked to Fermata::plugin would name it in its exported targets.
function(fermata_enable_in_target target)
  get_target_property(type ${target} TYPE)
  get_target_property(excluded ${target} FERMATA_EXCLUDE)
  if(excluded OR type MATCHES "^(INTERFACE_LIBRARY|UTILITY)$")
    return()
  endif()
  add_dependencies(${target} Fermata::plugin)
  target_compile_options(${target} PRIVATE
    "$<TARGET_PROPERTY:Fermata::plugin,INTERFACE_COMPILE_OPTIONS>")

  # The flags for lld suit only a target with the linker that was examined.
  set(choice "-fuse-ld=[^; ]*|--ld-path=[^; ]*")
  get_target_property(examined Fermata::plugin FERMATA_LINK_OPTIONS)
  get_target_property(options ${target} LINK_OPTIONS)
  get_target_property(flags ${target} LINK_FLAGS)
  string(REGEX MATCHALL "${choice}" examined "${examined}")
  string(REGEX MATCHALL "${choice}" own "${options};${flags}")
  if("${own}" STREQUAL "${examined}")
    target_link_options(${target} PRIVATE
      "$<TARGET_PROPERTY:Fermata::plugin,INTERFACE_LINK_OPTIONS>")
  endif()
endfunction()
