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

/// One version of a repository's rules or settings.
struct Document {
  int version = 0;
  std::string text;  // as written, in UTF-8; empty for the defaults
  std::string source{from_defaults};
  std::string author;
  Instant created_at;
};

/// The defaults, as version 0, if nothing is stored.
[[nodiscard]] Document latest_document(Db& db, RepoId repo, DocumentKind kind);
[[nodiscard]] std::optional<Document> document(Db& db, RepoId repo, DocumentKind kind, int version);
/// Newest first, without their text.
[[nodiscard]] std::vector<Document> document_history(Db& db, RepoId repo, DocumentKind kind);
void add_document(Db& db, RepoId repo, DocumentKind kind, const Document& added);

}  // namespace mergebot::store
