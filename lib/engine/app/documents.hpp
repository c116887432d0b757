#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/repo/policy.hpp"
#include "store/documents.hpp"
#include "store/store.hpp"

/// Reading and editing rules and settings. None of it needs the forge or a running service.
namespace mergebot::engine {

/// Throws InputError unless it has the form "owner/name".
void check_repository_name(std::string_view name);

/// The document has changed since the editor read it.
class StaleVersion : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Edit {
  std::string repository;  // "owner/name"
  store::DocumentKind kind = store::DocumentKind::rules;
  std::string author;
  std::optional<int> expected_version;
  Instant time;
};

// Both store a new version, write the audit log, and have waiting merges judged again. For a bad name, text or version
// they throw InputError, and then nothing is stored.
store::Document save_document(store::Store& store, const Edit& edit, std::string_view bytes);
store::Document roll_back_document(store::Store& store, const Edit& edit, int version);

/// The defaults, as version 0, if nothing is stored or the repository is unknown.
[[nodiscard]] store::Document current_document(store::Store& store, std::string_view repository,
                                               store::DocumentKind kind);

}  // namespace mergebot::engine
