# The page of `fermata report --html` becomes one string literal.
set(scripts Elements Data Search Picture Calls Detail List Page)
list(TRANSFORM scripts REPLACE .+ page/\\0.js)
set(page_parts page/Page.html page/Page.css ${scripts})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_parts})
file(READ page/Page.html page)
file(READ page/Page.css STYLE)
set(SCRIPT "")
foreach(script IN LISTS scripts)
  file(READ ${script} text)
  string(APPEND SCRIPT "\n${text}")
endforeach()
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(@page@)page\"" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(FermataTool ${sources})
target_link_libraries(FermataTool PRIVATE FermataCore)
target_include_directories(FermataTool PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(FermataTool PRIVATE FERMATA_VERSION="${PROJECT_VERSION}")
target_compile_options(FermataTool PRIVATE
  -Wall -Wextra -Wno-deprecated-declarations -fno-exceptions)
set_target_properties(FermataTool PROPERTIES
  OUTPUT_NAME fermata
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
