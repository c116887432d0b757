mergebot_tests(scenarios mergebot::scenario_kit mergebot::engine mergebot::github mergebot::store fmt::fmt)
