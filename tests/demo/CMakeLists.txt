mergebot_sources(sources)
add_executable(mergebot_demo ${sources})
target_link_libraries(mergebot_demo PRIVATE mergebot::sandbox mergebot::server mergebot::process fmt::fmt spdlog::spdlog)
set_target_properties(mergebot_demo PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(mergebot_demo mergebot)

# With no terminal, it ends after its last act.
add_test(NAME demo COMMAND sh -c "exec \"$@\" </dev/null" sh $<TARGET_FILE:mergebot_demo> $<TARGET_FILE:mergebot>
  --history 5)
set_tests_properties(demo PROPERTIES TIMEOUT 300)
