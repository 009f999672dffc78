# cmake -DFOLDER=... -P WriteConfigs.cmake
#
# Writes clang's configuration files beside the plugin. They hold its hash,
# because ccache and lld's cache look at them and not at the plugin.
file(SHA256 "${FOLDER}/libFermata.so" BUILD_ID)
# Where that is the selector, the plugins that it loads count too.
string(REGEX REPLACE "[[*?]" "[\\0]" escaped "${FOLDER}")
file(GLOB plugins "${escaped}/llvm-*/libFermata.so")
foreach(plugin IN LISTS plugins)
  file(SHA256 "${plugin}" hash)
  string(SHA256 BUILD_ID "${BUILD_ID}${hash}")
endforeach()
foreach(name IN ITEMS fermata.cfg lld.cfg)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/../packaging/${name}.in" "${FOLDER}/${name}" @ONLY)
  file(TOUCH "${FOLDER}/${name}")
endforeach()
