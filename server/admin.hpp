#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/documents.hpp"
#include "server/json.hpp"
#include "store/audit.hpp"

/// What the admin API and the command line both do. None of it asks GitHub. Bad input throws InputError.
namespace mergebot::server {

class NotFound : public InputError {
 public:
  using InputError::InputError;
};

constexpr int max_audit_page = 1000;

/// The newest, unless `version` is given; then it throws NotFound if there is no such version.
[[nodiscard]] store::Document find_document(store::Store& store, const std::string& repository,
                                            store::DocumentKind kind, std::optional<int> version);

/// Its version, its origin, and its values with every default filled in.
[[nodiscard]] Json describe_document(store::DocumentKind kind, const store::Document& document);

/// {"versions": [...]}, newest first.
[[nodiscard]] Json document_versions(store::Store& store, const std::string& repository, store::DocumentKind kind);

[[nodiscard]] Json describe_audit_entries(const std::vector<store::AuditEntry>& entries);
/// {"entries": [...], "next": the next page's `before`, or null}.
[[nodiscard]] Json audit_page(store::Store& store, const std::string& repository, store::AuditQuery query);

/// The verdict on a made-up PR, given as JSON, under the repository's settings and its rules or else `draft`.
[[nodiscard]] Json simulate_pull(store::Store& store, const std::string& repository, std::string_view facts,
                                 const std::optional<Rules>& draft = std::nullopt);

}  // namespace mergebot::server
