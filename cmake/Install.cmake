# The installed tree, which holds no path of its own, and its Debian package.
# Builds for several versions of LLVM can be installed under one prefix.

include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DOCDIR share/doc/fermata)
include(GNUInstallDirs)

set(FERMATA_HOME ${CMAKE_INSTALL_LIBDIR}/fermata)
set(version_folder ${FERMATA_HOME}/llvm-${FERMATA_LLVM_MAJOR})
set(configs ${PROJECT_BINARY_DIR}/lib/fermata.cfg ${PROJECT_BINARY_DIR}/lib/lld.cfg)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Fermata)
set(generated ${PROJECT_BINARY_DIR}/packaging)

configure_package_config_file(packaging/FermataConfig.cmake.in ${generated}/FermataConfig.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS FERMATA_HOME CMAKE_INSTALL_INCLUDEDIR
  NO_SET_AND_CHECK_MACRO)
# The plugin serves projects of any pointer size.
write_basic_package_version_file(${generated}/FermataConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
foreach(name IN ITEMS fermata.pc fermata-lld.pc fermata.1 postinst)
  configure_file(packaging/${name}.in ${generated}/${name} @ONLY)
endforeach()

install(TARGETS FermataPlugin DESTINATION ${version_folder} COMPONENT plugin)
install(FILES ${configs} DESTINATION ${version_folder} COMPONENT plugin)
install(TARGETS FermataSelector DESTINATION ${FERMATA_HOME})
install(FILES ${configs} DESTINATION ${FERMATA_HOME})
# An LLVM from outside Debian is not among the system's libraries.
set_target_properties(FermataTool PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS FermataCore FermataTool DESTINATION ${version_folder})
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY share/ DESTINATION ${CMAKE_INSTALL_DATADIR}/fermata
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES ${generated}/fermata.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/fermata.pc ${generated}/fermata-lld.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${generated}/FermataConfig.cmake ${generated}/FermataConfigVersion.cmake
              cmake/HostLLVM.cmake cmake/PluginTarget.cmake cmake/WholeProject.cmake
        DESTINATION ${package_folder})
install(CODE "
  set(HOME_FOLDER [[${FERMATA_HOME}]])
  set(BIN_FOLDER [[${CMAKE_INSTALL_BINDIR}]])
  set(VERSIONS ${FERMATA_LLVM_VERSIONS})
  set(MAJOR ${FERMATA_LLVM_MAJOR})
  include([[${PROJECT_SOURCE_DIR}/cmake/FinishInstall.cmake]])" ALL_COMPONENTS)

# What packaging/OtherBuilds.cmake shows to dpkg-shlibdeps.
get_target_property(llvm LLVM LOCATION)
cmake_path(GET llvm FILENAME name)
file(MAKE_DIRECTORY ${generated}/llvm)
file(CREATE_LINK ${llvm} ${generated}/llvm/${name} SYMBOLIC)

set(CPACK_GENERATOR DEB)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/packaging/OtherBuilds.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The Fermata project")
set(CPACK_PACKAGE_DESCRIPTION "A plugin for clang, opt and lld that lowers coroutines, \
with a\ncommand-line tool, a library and a script for gdb.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-${FERMATA_LLVM_MAJOR}, lld-${FERMATA_LLVM_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "llvm-${FERMATA_LLVM_MAJOR}-dev, gdb")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${generated}/postinst)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
