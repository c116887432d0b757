mergebot_library(gitea PUBLIC mergebot::rest PRIVATE mergebot::config PkgConfig::re2)
