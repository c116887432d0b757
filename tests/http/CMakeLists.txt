mergebot_tests(http mergebot::http OpenSSL::SSL rapidcheck spdlog::spdlog UNDER release asan)
