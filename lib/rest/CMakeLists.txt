mergebot_library(rest
  PUBLIC mergebot::forge mergebot::http
  PRIVATE OpenSSL::Crypto simdjson::simdjson nlohmann_json::nlohmann_json)
