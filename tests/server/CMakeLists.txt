mergebot_tests(server mergebot::server mergebot::github mergebot::process mergebot::sandbox)
add_dependencies(server_tests mergebot)
target_compile_definitions(server_tests PRIVATE MERGEBOT_PROGRAM="$<TARGET_FILE:mergebot>")
target_compile_definitions(server_tests PRIVATE MERGEBOT_OPENAPI="${PROJECT_SOURCE_DIR}/docs/openapi.yaml")
