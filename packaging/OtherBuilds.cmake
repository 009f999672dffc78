# cpack -D FERMATA_OTHER_BUILDS=FOLDER;... adds the plugins of builds for other versions of LLVM.
foreach(build IN LISTS FERMATA_OTHER_BUILDS)
  # First, so that the configuration files cover them.
  list(PREPEND CPACK_INSTALL_CMAKE_PROJECTS "${build}" Fermata plugin /)
  # Their LLVM belongs to the compiler that loads them, and is no dependency.
  list(APPEND CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${build}/packaging/llvm")
endforeach()
