mergebot_tests(web mergebot::scenario_kit mergebot::server fmt::fmt)
