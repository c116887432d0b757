mergebot_tests(trunk mergebot::store)
