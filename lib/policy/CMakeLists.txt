mergebot_library(policy PUBLIC mergebot::config mergebot::store)
