mergebot_sources(sources)
add_executable(simulate ${sources})
target_include_directories(simulate PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(simulate PRIVATE mergebot::engine SQLite::SQLite3 fmt::fmt spdlog::spdlog)
# Unlike other tests, this one is also run for many minutes.
target_compile_options(simulate PRIVATE $<$<CONFIG:Release>:-O2>)
set_target_properties(simulate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_test(NAME "simulation: 300 seeds keep every promise" COMMAND simulate 1 300)
add_test(NAME "simulation: a seed repeats exactly" COMMAND simulate --twice 301 20)
set_tests_properties("simulation: 300 seeds keep every promise" "simulation: a seed repeats exactly"
                     PROPERTIES TIMEOUT 600)
