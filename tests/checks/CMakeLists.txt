mergebot_tests(checks mergebot::core mergebot::reports)
