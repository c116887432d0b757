mergebot_tests(rebase mergebot::core)
