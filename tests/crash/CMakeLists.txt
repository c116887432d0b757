mergebot_tests(crash mergebot::sandbox mergebot::process)
target_sources(crash_tests PRIVATE ../demo/bot_process.cpp ../demo/daemon.cpp)
target_compile_definitions(crash_tests PRIVATE MERGEBOT_PROGRAM="$<TARGET_FILE:mergebot>")
add_dependencies(crash_tests mergebot)
