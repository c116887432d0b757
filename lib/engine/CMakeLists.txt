mergebot_library(engine PUBLIC mergebot::policy mergebot::store mergebot::git PRIVATE mergebot::reports prometheus-cpp::core spdlog::spdlog)
