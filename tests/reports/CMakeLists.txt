mergebot_tests(reports mergebot::reports PkgConfig::zip)
