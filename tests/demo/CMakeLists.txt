mergebot_sources(sources)
add_executable(mergebot_demo ${sources})
target_link_libraries(mergebot_demo PRIVATE mergebot::sandbox mergebot::process fmt::fmt)
set_target_properties(mergebot_demo PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(mergebot_demo mergebot)

# With no terminal, it ends after its last act.
add_test(NAME demo COMMAND sh -c "exec \"$@\" </dev/null" sh $<TARGET_FILE:mergebot_demo> $<TARGET_FILE:mergebot>)
set_tests_properties(demo PROPERTIES TIMEOUT 300)
