mergebot_tests(extraction mergebot::core rapidcheck)
