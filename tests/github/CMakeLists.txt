mergebot_tests(github mergebot::github OpenSSL::Crypto)
