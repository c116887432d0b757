mergebot_library(process PUBLIC mergebot::base)
