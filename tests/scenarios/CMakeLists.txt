mergebot_tests(scenarios mergebot::scenario_kit)
