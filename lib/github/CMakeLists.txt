mergebot_library(github PUBLIC mergebot::rest PRIVATE OpenSSL::Crypto nlohmann_json::nlohmann_json)
