mergebot_tests(queue mergebot::core)
