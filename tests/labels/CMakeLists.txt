mergebot_tests(labels mergebot::core)
