mergebot_library(scenario_kit
  PUBLIC mergebot::sandbox Catch2::Catch2
  PRIVATE mergebot::server mergebot::engine mergebot::store fmt::fmt nlohmann_json::nlohmann_json spdlog::spdlog)
