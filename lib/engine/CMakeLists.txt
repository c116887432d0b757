mergebot_library(engine
  PUBLIC mergebot::policy mergebot::store mergebot::git
  PRIVATE mergebot::reports cereal::cereal PkgConfig::lz4 PkgConfig::re2 prometheus-cpp::core spdlog::spdlog)
