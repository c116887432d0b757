mergebot_tests(policy mergebot::policy)
