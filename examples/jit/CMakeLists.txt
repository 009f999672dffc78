cmake_minimum_required(VERSION 3.25)
project(Generator LANGUAGES CXX)

if(NOT TARGET Fermata::library)
  find_package(Fermata REQUIRED COMPONENTS library)
endif()

add_executable(generator Generator.cpp)
target_link_libraries(generator PRIVATE Fermata::library)
