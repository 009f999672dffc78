# Writes the lit configuration and builds the unit tests. "./dev test" runs both.

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

file(GLOB unit_test_sources CONFIGURE_DEPENDS unit/*.cpp)
if(unit_test_sources)
  find_package(GTest REQUIRED)
  add_executable(FermataUnitTests ${unit_test_sources})
  target_link_libraries(FermataUnitTests PRIVATE FermataChecked GTest::gtest_main)
  # Debian puts libc++'s cxxabi.h among LLVM's headers, where it hides libstdc++'s.
  target_compile_definitions(FermataUnitTests PRIVATE GTEST_HAS_CXXABI_H_=0)
  target_compile_options(FermataUnitTests PRIVATE
    -Wall -Wextra -Wno-deprecated-declarations -O1)
  set_target_properties(FermataUnitTests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/unit)
  # lit finds this nested suite by its configuration file.
  configure_file(unit/lit.site.cfg.py.in unit/lit.site.cfg.py @ONLY)
endif()
