mergebot_tests(store mergebot::store)
target_compile_definitions(store_tests PRIVATE MERGEBOT_RELEASED_FORMATS="${CMAKE_CURRENT_SOURCE_DIR}/formats")
