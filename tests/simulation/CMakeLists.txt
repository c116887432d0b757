mergebot_sources(sources)
add_executable(simulate ${sources})
target_include_directories(simulate PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(simulate PRIVATE mergebot::engine SQLite::SQLite3 fmt::fmt spdlog::spdlog)
# Unlike other tests, this one is also run for many minutes.
target_compile_options(simulate PRIVATE $<$<CONFIG:Release>:-O2>)
set_target_properties(simulate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

mergebot_test("simulation: 300 seeds keep every promise" simulate UNDER release COMMAND simulate 1 300)
mergebot_test("simulation: a seed repeats exactly" simulate UNDER asan COMMAND simulate --twice 301 20)
