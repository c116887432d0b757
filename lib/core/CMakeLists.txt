mergebot_library(core PUBLIC mergebot::base PRIVATE PkgConfig::re2 PkgConfig::cmark ${CCTZ_LIBRARY})
target_include_directories(mergebot_core SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})
