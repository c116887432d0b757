mergebot_tests(store mergebot::store)
