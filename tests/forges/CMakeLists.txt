# One process runs all the cases that need Gitea, so that they share one server.
mergebot_sources(sources)
add_executable(forges_tests ${sources})
target_link_libraries(forges_tests PRIVATE mergebot_test_main mergebot::gitea_kit mergebot::gitea mergebot::github PkgConfig::re2)
target_compile_definitions(forges_tests PRIVATE MERGEBOT_PROGRAM="$<TARGET_FILE:mergebot>")
add_dependencies(forges_tests mergebot)

mergebot_test(forges:sandbox forges_tests UNDER release COMMAND forges_tests --warn NoTests "*OnSandbox")
mergebot_test(forges:gitea forges_tests UNDER release
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/gitea --run $<TARGET_FILE:forges_tests> --warn NoTests "~*OnSandbox")
set_tests_properties(forges:gitea PROPERTIES SKIP_RETURN_CODE 77)
