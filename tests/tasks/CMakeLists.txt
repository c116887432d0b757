mergebot_tests(tasks mergebot::engine spdlog::spdlog UNDER asan tsan)
