mergebot_tests(process mergebot::process)
