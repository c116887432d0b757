mergebot_library(reports PUBLIC mergebot::core PRIVATE mergebot::config pugixml::pugixml PkgConfig::zip PkgConfig::re2)
