mergebot_tests(merge mergebot::core)
