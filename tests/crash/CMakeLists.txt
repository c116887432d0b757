mergebot_tests(crash mergebot_daemons UNDER release)
target_compile_definitions(crash_tests PRIVATE MERGEBOT_PROGRAM="$<TARGET_FILE:mergebot>")
add_dependencies(crash_tests mergebot)
