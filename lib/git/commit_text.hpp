#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "git/mirror.hpp"

namespace mergebot::git {

/// The start of a `git log` command whose output parse_log reads.
[[nodiscard]] Strings log_arguments();
/// All text comes back as UTF-8.
[[nodiscard]] std::vector<Commit> parse_log(std::string_view output);

/// The commit as git stores it, less the characters that would break that form.
[[nodiscard]] std::string commit_object(const Commit& commit);
[[nodiscard]] Id commit_id(const std::string& object);

}  // namespace mergebot::git
