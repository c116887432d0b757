# One process runs all the cases that need Gitea, so that they share one server.
mergebot_sources(sources)
add_executable(forges_tests ${sources})
target_link_libraries(forges_tests PRIVATE mergebot_test_main mergebot::gitea_kit mergebot::gitea mergebot::github PkgConfig::re2)
target_compile_definitions(forges_tests PRIVATE MERGEBOT_PROGRAM="$<TARGET_FILE:mergebot>")
add_dependencies(forges_tests mergebot)

add_test(NAME forges:sandbox COMMAND forges_tests --warn NoTests "*OnSandbox")
add_test(NAME forges:gitea
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/gitea --run $<TARGET_FILE:forges_tests> --warn NoTests "~*OnSandbox")
set_tests_properties(forges:sandbox PROPERTIES TIMEOUT 300)
set_tests_properties(forges:gitea PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77)
