# They are several times slower under ASan, where the simulation and the tests of the server and pages run the engine.
mergebot_tests(scenarios mergebot::scenario_kit mergebot::engine mergebot::github mergebot::store fmt::fmt
  UNDER release)
