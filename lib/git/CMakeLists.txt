mergebot_library(git PUBLIC mergebot::base PRIVATE mergebot::process OpenSSL::Crypto)
