mergebot_library(gitea_kit PUBLIC mergebot_daemons nlohmann_json::nlohmann_json fmt::fmt PRIVATE OpenSSL::Crypto)
