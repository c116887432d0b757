cmake_minimum_required(VERSION 3.25)
project(mergebot VERSION 0.2.0 DESCRIPTION "A self-hosted merge bot for GitHub and Gitea" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(MERGEBOT_TESTS "Build the tests, the sandbox GitHub and the demo" ON)
option(MERGEBOT_WERROR "Treat warnings as errors" OFF)
set(MERGEBOT_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize")

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

mergebot_add_subdirectories(lib)
add_subdirectory(server)
include(cmake/Packaging.cmake)
if(MERGEBOT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
