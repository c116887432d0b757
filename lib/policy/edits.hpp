#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "policy/in_force.hpp"

/// New versions of rules and settings. Each is written to the audit log. For a bad name, text or version these throw
/// InputError.
namespace mergebot::policy {

/// The document has changed since the editor read it.
class StaleVersion : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Edit {
  std::string subject;
  store::DocumentKind kind = store::DocumentKind::rules;
  std::string author;
  std::optional<int> expected_version;
  Instant time;
};

/// What would be in force with `text` as the subject's own. Throws unless that text may be stored.
[[nodiscard]] InForce try_out(store::Db& db, std::string_view subject, store::DocumentKind kind,
                              const std::string& text);

/// What would be in force after unset().
[[nodiscard]] InForce try_unsetting(store::Db& db, std::string_view subject, store::DocumentKind kind);

void save(store::Db& db, const Edit& edit, std::string_view bytes);
void roll_back(store::Db& db, const Edit& edit, int version);
/// Follows the file, or else the owner's, again. Also forgets a file whose repository is gone.
void unset(store::Db& db, const Edit& edit);

/// Keeps what the default branch holds. True if that made a new version, because the file is followed and has changed.
bool note_file(store::Db& db, const std::string& subject, store::DocumentKind kind, const store::PolicyFile& file,
               Instant now);

/// The repositories that a change to the subject's policy bears on.
[[nodiscard]] std::vector<store::RepoId> governed_by(store::Db& db, std::string_view subject);

}  // namespace mergebot::policy
