mergebot_tests(gate mergebot::core)
