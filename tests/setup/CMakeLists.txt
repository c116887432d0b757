mergebot_tests(setup mergebot::server mergebot::github mergebot::sandbox)
target_compile_definitions(setup_tests PRIVATE MERGEBOT_SERVICE_DOCS="${PROJECT_SOURCE_DIR}/docs/service.md")
