mergebot_tests(base mergebot::base)
