# Runs at the end of an install for LLVM MAJOR, on what that and those for other
# VERSIONS have put into HOME_FOLDER and BIN_FOLDER.

foreach(folder IN ITEMS HOME_FOLDER BIN_FOLDER)
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
  cmake_path(ABSOLUTE_PATH ${folder} BASE_DIRECTORY "${prefix}")
endforeach()
set(FOLDER "$ENV{DESTDIR}${HOME_FOLDER}")
set(tool "$ENV{DESTDIR}${BIN_FOLDER}/fermata")

# Some toolchains add their own folder to all that they link. A plugin gets its
# libraries from the host.
file(RPATH_REMOVE FILE "${FOLDER}/llvm-${MAJOR}/libFermata.so")
if(EXISTS "${FOLDER}/libFermata.so")
  file(RPATH_REMOVE FILE "${FOLDER}/libFermata.so")
  include("${CMAKE_CURRENT_LIST_DIR}/WriteConfigs.cmake")
endif()

# The newest tool also reads the bitcode of the older versions.
foreach(major IN LISTS VERSIONS)
  if(EXISTS "${FOLDER}/llvm-${major}/fermata")
    cmake_path(RELATIVE_PATH HOME_FOLDER BASE_DIRECTORY "${BIN_FOLDER}" OUTPUT_VARIABLE home)
    file(MAKE_DIRECTORY "$ENV{DESTDIR}${BIN_FOLDER}")
    file(CREATE_LINK "${home}/llvm-${major}/fermata" "${tool}" SYMBOLIC)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${BIN_FOLDER}/fermata")
  endif()
endforeach()
