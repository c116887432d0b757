#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "git/mirror.hpp"

/// What git's messages mean. Git runs in the C locale, so they are not translated.
namespace mergebot::git {

/// Git's errors as one short line.
[[nodiscard]] std::string summarize(std::string_view errors);

[[nodiscard]] bool shows_damage(std::string_view errors);
/// The machine is short of disk, memory, descriptors or processes.
[[nodiscard]] bool shows_shortage(std::string_view errors);
/// HTTP 401.
[[nodiscard]] bool shows_refused_credentials(std::string_view errors);
/// HTTP 403 or 404.
[[nodiscard]] bool shows_refused_access(std::string_view errors);
/// The same, where the credentials are too new for that to count.
[[nodiscard]] bool shows_new_credentials(std::string_view errors, const Remote& remote);
[[nodiscard]] bool shows_remote_lacks_object(std::string_view errors);
/// A command needed a file's content that is not in the mirror, and did not get it.
[[nodiscard]] bool shows_missing_blob(std::string_view errors);

/// Why `git push --porcelain` failed. Nothing if the remote gave no verdict.
[[nodiscard]] std::optional<PushResult> push_refusal(std::string_view output, std::string_view errors);

}  // namespace mergebot::git
