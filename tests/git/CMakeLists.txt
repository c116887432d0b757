mergebot_tests(git mergebot::git mergebot::process)
