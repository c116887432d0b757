mergebot_library(config PUBLIC mergebot::core nlohmann_json::nlohmann_json PRIVATE mergebot::http yaml-cpp PkgConfig::re2
                 ${CCTZ_LIBRARY})
