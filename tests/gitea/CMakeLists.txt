mergebot_tests(gitea mergebot::gitea)
