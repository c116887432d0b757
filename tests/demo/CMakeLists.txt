add_library(mergebot_daemons STATIC bot_process.cpp daemon.cpp)
target_link_libraries(mergebot_daemons PUBLIC mergebot::sandbox mergebot::process PRIVATE fmt::fmt)

mergebot_sources(sources)
list(FILTER sources EXCLUDE REGEX "/(bot_process|daemon)\\.cpp$")
add_executable(mergebot_demo ${sources})
target_link_libraries(mergebot_demo PRIVATE mergebot::gitea_kit mergebot::server fmt::fmt spdlog::spdlog)
set_target_properties(mergebot_demo PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(mergebot_demo mergebot)

# With no terminal, it ends after its last act.
mergebot_test(demo mergebot_demo UNDER release
  COMMAND sh -c "exec \"$@\" </dev/null" sh $<TARGET_FILE:mergebot_demo> $<TARGET_FILE:mergebot> --history 5)
mergebot_test(demo:gitea mergebot_demo UNDER release
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/gitea --run $<TARGET_FILE:mergebot_demo> $<TARGET_FILE:mergebot> gitea --exit)
set_tests_properties(demo:gitea PROPERTIES SKIP_RETURN_CODE 77)
