# Someone else's library, which knows nothing of Fermata.
cmake_minimum_required(VERSION 3.10)
project(Dependency LANGUAGES CXX)

add_library(headers INTERFACE)
add_custom_target(documentation)
add_library(dependency STATIC dependency.cpp)
add_executable(example example.cpp)
target_link_libraries(example dependency)
install(TARGETS dependency EXPORT Dependency DESTINATION lib)
install(EXPORT Dependency DESTINATION lib/cmake)
