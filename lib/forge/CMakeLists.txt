mergebot_library(forge PUBLIC mergebot::core)
