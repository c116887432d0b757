mergebot_library(core PUBLIC mergebot::base PRIVATE PkgConfig::re2 PkgConfig::cmark)
