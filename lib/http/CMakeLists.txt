mergebot_library(http PUBLIC mergebot::base PRIVATE Boost::headers Boost::url CURL::libcurl OpenSSL::SSL spdlog::spdlog)
