#include "store/documents.hpp"

namespace mergebot::store {
namespace {

Document read_document(Row& row) { return {row.number(), row.text(), row.text(), row.text(), row.time()}; }

}  // namespace

std::string_view name_of(DocumentKind kind) { return kind == DocumentKind::rules ? "rules" : "settings"; }

Document latest_document(Db& db, RepoId repo, DocumentKind kind) {
  return db
      .first(
          "SELECT version, text, source, author, created_at FROM documents WHERE repo = ? AND kind = ? "
          "ORDER BY version DESC",
          {repo, name_of(kind)}, read_document)
      .value_or(Document{});
}

std::optional<Document> document(Db& db, RepoId repo, DocumentKind kind, int version) {
  return db.first(
      "SELECT version, text, source, author, created_at FROM documents "
      "WHERE repo = ? AND kind = ? AND version = ?",
      {repo, name_of(kind), version}, read_document);
}

std::vector<Document> document_history(Db& db, RepoId repo, DocumentKind kind) {
  return db.all(
      "SELECT version, '', source, author, created_at FROM documents WHERE repo = ? AND kind = ? "
      "ORDER BY version DESC",
      {repo, name_of(kind)}, read_document);
}

void add_document(Db& db, RepoId repo, DocumentKind kind, const Document& added) {
  db.run("INSERT INTO documents (repo, kind, version, text, source, author, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
         {repo, name_of(kind), added.version, added.text, added.source, added.author, added.created_at});
}

}  // namespace mergebot::store
