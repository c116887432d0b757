mergebot_library(engine PUBLIC mergebot::store mergebot::git PRIVATE mergebot::config prometheus-cpp::core spdlog::spdlog)
