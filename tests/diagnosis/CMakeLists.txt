mergebot_tests(diagnosis mergebot::core)
