find_package(Catch2 2.13 REQUIRED)
find_package(rapidcheck REQUIRED)

foreach(preset IN ITEMS release asan tsan)
  add_custom_target(${preset}_share)
endforeach()

# Optimising test code would double the build and check nothing more.
add_compile_options(-O0)

if(MERGEBOT_SANITIZE MATCHES thread)
  # The packaged main brings an uninstrumented copy of shared_ptr's counting, and the linker may keep that one.
  # TSan then reports a race on every object that two threads share.
  file(CONFIGURE OUTPUT test_main.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
  add_library(mergebot_test_main STATIC ${CMAKE_CURRENT_BINARY_DIR}/test_main.cpp)
  target_link_libraries(mergebot_test_main PUBLIC Catch2::Catch2)
else()
  add_library(mergebot_test_main ALIAS Catch2::Catch2WithMain)
endif()

mergebot_add_subdirectories(.)
