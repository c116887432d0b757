#pragma once

#include <string>
#include <string_view>

/// A policy's subject is a repository, "owner/name", or an owner.
namespace mergebot::policy {

// Both throw InputError.
void check_repository_name(std::string_view name);
void check_subject_name(std::string_view name);

[[nodiscard]] bool is_owner(std::string_view subject);
[[nodiscard]] std::string owner_of(std::string_view subject);

/// The repository whose files are the owner's policy, and not its own: "OWNER/.github".
[[nodiscard]] std::string home_of(std::string_view subject);
[[nodiscard]] bool is_home(std::string_view repository);

}  // namespace mergebot::policy
