#pragma once

#include <string>

#include "forge/forge.hpp"

/// The JSON that we send. Invalid UTF-8 becomes U+FFFD.
namespace mergebot::github::bodies {

[[nodiscard]] std::string merge(const forge::MergeRequest& request);
[[nodiscard]] std::string stack_merge(const forge::MergeRequest& request);
[[nodiscard]] std::string labels(const Strings& names);
[[nodiscard]] std::string new_check_run(const forge::OwnCheck& check);
[[nodiscard]] std::string check_run_update(const forge::OwnCheck& check);

}  // namespace mergebot::github::bodies
