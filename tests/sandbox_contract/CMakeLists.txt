mergebot_tests(sandbox_contract mergebot::sandbox mergebot::github mergebot::git)
