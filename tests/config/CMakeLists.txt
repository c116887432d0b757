mergebot_tests(config mergebot::config)
target_compile_definitions(config_tests PRIVATE MERGEBOT_EXAMPLES="${PROJECT_SOURCE_DIR}/config")
