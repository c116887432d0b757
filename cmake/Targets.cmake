# One folder is one target, made of every .cpp file in it.

function(mergebot_sources result)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS *.cpp)
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# mergebot_library(NAME [PUBLIC ...] [PRIVATE ...]) makes mergebot::NAME.
function(mergebot_library name)
  mergebot_sources(sources)
  add_library(mergebot_${name} STATIC ${sources})
  add_library(mergebot::${name} ALIAS mergebot_${name})
  target_include_directories(mergebot_${name} PUBLIC ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(mergebot_${name} ${ARGN})
endfunction()

# mergebot_tests(NAME LIBRARY...) makes the program NAME_tests, and a CTest test of each of its cases.
function(mergebot_tests name)
  mergebot_sources(sources)
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_tests PRIVATE mergebot_test_main ${ARGN})
  catch_discover_tests(${name}_tests TEST_PREFIX "${name}:" EXTRA_ARGS --warn NoTests PROPERTIES TIMEOUT 300)
endfunction()

function(mergebot_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
