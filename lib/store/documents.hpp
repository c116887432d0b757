#pragma once

#include "store/db.hpp"

namespace mergebot::store {

enum class DocumentKind { rules, settings };

/// "rules" or "settings".
[[nodiscard]] std::string_view name_of(DocumentKind kind);

// Where a version came from.
constexpr std::string_view from_admin = "admin";
constexpr std::string_view from_repository = "repository";
constexpr std::string_view from_defaults = "defaults";

/// One version of a repository's or an owner's rules or settings.
struct Document {
  int version = 0;
  std::string text;  // as written, in UTF-8; empty for the defaults
  std::string source{from_defaults};
  std::string author;
  Instant created_at;
  std::string unreadable;  // why not even the text of the file could be had

  bool operator==(const Document&) const = default;
};

/// What the default branch holds.
struct PolicyFile {
  std::string path;    // empty if there is no such file
  std::string commit;  // empty if its repository could not be read
  std::string text;
  std::string unreadable;

  bool operator==(const PolicyFile&) const = default;
};

/// The defaults, as version 0, if nothing is stored.
[[nodiscard]] Document latest_document(Db& db, RepoId repo, DocumentKind kind);
[[nodiscard]] std::optional<Document> document(Db& db, RepoId repo, DocumentKind kind, int version);
/// Newest first, without their text.
[[nodiscard]] std::vector<Document> document_history(Db& db, RepoId repo, DocumentKind kind);
void add_document(Db& db, RepoId repo, DocumentKind kind, const Document& added);

/// Nothing if it has never been looked for.
[[nodiscard]] std::optional<PolicyFile> policy_file(Db& db, RepoId repo, DocumentKind kind);
void set_policy_file(Db& db, RepoId repo, DocumentKind kind, const PolicyFile& file);

}  // namespace mergebot::store
