mergebot_library(git PUBLIC mergebot::forge PRIVATE mergebot::process OpenSSL::Crypto)
