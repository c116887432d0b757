mergebot_tests(extraction mergebot::core rapidcheck)
target_compile_definitions(extraction_tests PRIVATE MERGEBOT_TOOL_ENTRIES="${PROJECT_SOURCE_DIR}/lib/core/diagnosis/tools")
