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

# mergebot_test(NAME PROGRAM UNDER PRESET... COMMAND WORD...) adds a CTest test that needs the target PROGRAM.
# It can run under any preset, but CI runs it only under those named, so that nothing slow is built or run twice.
function(mergebot_test name program)
  cmake_parse_arguments(PARSE_ARGV 2 test "" "" "UNDER;COMMAND")
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES LABELS "${test_UNDER}" TIMEOUT 900)
  foreach(preset IN LISTS test_UNDER)
    add_dependencies(${preset}_share ${program})
  endforeach()
endfunction()

# mergebot_tests(NAME LIBRARY... [UNDER PRESET...]) makes the program NAME_tests, and a test of each of its files.
function(mergebot_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 tests "" "" UNDER)
  if(NOT tests_UNDER)
    set(tests_UNDER asan)
  endif()
  mergebot_sources(sources)
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_tests PRIVATE mergebot_test_main ${tests_UNPARSED_ARGUMENTS})
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM file)
    file(STRINGS ${source} cases REGEX "TEST_CASE" LIMIT_COUNT 1)
    if(cases OR file MATCHES "_test$")
      mergebot_test(${name}:${file} ${name}_tests UNDER ${tests_UNDER}
        COMMAND ${name}_tests --warn NoTests --filenames-as-tags "[#${file}]")
    endif()
  endforeach()
endfunction()

function(mergebot_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
