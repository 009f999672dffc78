# Defines the plugin NAME from the library CORE, as libFermata.so in FOLDER.
function(fermata_add_plugin name core folder)
  add_library(${name} MODULE plugin/Plugin.cpp)
  target_link_libraries(${name} PRIVATE ${core} ${CMAKE_DL_LIBS})
  target_compile_definitions(${name} PRIVATE FERMATA_VERSION="${PROJECT_VERSION}")
  # The empty expression keeps a multi-config generator from adding a subfolder.
  set_target_properties(${name} PROPERTIES
    OUTPUT_NAME Fermata
    DEBUG_POSTFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${folder}$<0:>)
endfunction()

set(folder ${PROJECT_BINARY_DIR}/lib)
fermata_add_plugin(FermataPlugin FermataCore ${folder})
if(FERMATA_BUILD_TESTS)
  fermata_add_plugin(FermataCheckedPlugin FermataChecked ${PROJECT_BINARY_DIR}/checked)
  set_target_properties(FermataCheckedPlugin PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_library(FermataSelector MODULE plugin/Selector.cpp)
  list(JOIN FERMATA_LLVM_VERSIONS ", " versions)
  target_compile_definitions(FermataSelector PRIVATE "FERMATA_LLVM_VERSIONS=\"${versions}\"")
  target_compile_features(FermataSelector PRIVATE cxx_std_20)
  target_compile_options(FermataSelector PRIVATE -Wall -Wextra -Wno-return-type-c-linkage)
  target_link_libraries(FermataSelector PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(FermataSelector PROPERTIES OUTPUT_NAME Fermata DEBUG_POSTFIX "")
endif()

set(configs ${folder}/fermata.cfg ${folder}/lld.cfg)
set(script ${PROJECT_SOURCE_DIR}/cmake/WriteConfigs.cmake)
add_custom_command(OUTPUT ${configs} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -P ${script}
  DEPENDS FermataPlugin ${script} ../packaging/fermata.cfg.in ../packaging/lld.cfg.in)
add_custom_target(FermataConfigs ALL DEPENDS ${configs})

add_subdirectory(fermata)
