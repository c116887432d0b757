mergebot_tests(commands mergebot::core)
