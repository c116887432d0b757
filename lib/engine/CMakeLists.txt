mergebot_library(engine PUBLIC mergebot::policy mergebot::store mergebot::git PRIVATE mergebot::reports PkgConfig::re2 prometheus-cpp::core spdlog::spdlog)
