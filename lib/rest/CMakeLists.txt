mergebot_library(rest
  PUBLIC mergebot::forge mergebot::http nlohmann_json::nlohmann_json
  PRIVATE OpenSSL::Crypto simdjson::simdjson spdlog::spdlog)
