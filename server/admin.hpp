#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/app/documents.hpp"
#include "server/json.hpp"

/// What the admin API and the command line both do. None of it asks GitHub. Bad input throws InputError.
namespace mergebot::server {

class NotFound : public InputError {
 public:
  using InputError::InputError;
};

/// A version of the subject's own, and what is in force with it: the values, where each comes from, and what has no
/// effect. The newest, unless `version` is given; then it throws NotFound if there is no such version.
[[nodiscard]] Json describe_document(store::Store& store, const std::string& subject, store::DocumentKind kind,
                                     std::optional<int> version = std::nullopt);

/// {"versions": [...]}, newest first.
[[nodiscard]] Json document_versions(store::Store& store, const std::string& repository, store::DocumentKind kind);

/// Empty unless the bot has never heard from this repository or owner, whose name may then be misspelt.
[[nodiscard]] std::string warning_if_unknown(store::Store& store, const std::string& subject);

/// The verdict on a made-up PR, given as JSON, under the repository's settings and its rules or else `draft`.
[[nodiscard]] Json simulate_pull(store::Store& store, const std::string& repository, std::string_view facts,
                                 const std::optional<Rules>& draft = std::nullopt);

}  // namespace mergebot::server
