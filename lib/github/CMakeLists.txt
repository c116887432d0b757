mergebot_library(github PUBLIC mergebot::rest PRIVATE cpp-jwt::cpp-jwt OpenSSL::Crypto nlohmann_json::nlohmann_json)
