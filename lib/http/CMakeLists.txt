mergebot_library(http PUBLIC mergebot::base PRIVATE Boost::headers Boost::url OpenSSL::SSL spdlog::spdlog)
