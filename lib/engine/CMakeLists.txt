mergebot_library(engine PUBLIC mergebot::store mergebot::git PRIVATE mergebot::config mergebot::reports prometheus-cpp::core spdlog::spdlog)
