#include "store/documents.hpp"

namespace mergebot::store {
namespace {

#define DOCUMENTS_OF_KIND \
  "SELECT version, text, source, author, created_at, unreadable FROM documents WHERE repo = ? AND kind = ? "

}  // namespace

std::string_view name_of(DocumentKind kind) { return kind == DocumentKind::rules ? "rules" : "settings"; }

Document latest_document(Db& db, RepoId repo, DocumentKind kind) {
  return db.first<Document>(DOCUMENTS_OF_KIND "ORDER BY version DESC", {repo, name_of(kind)}).value_or(Document{});
}

std::optional<Document> document(Db& db, RepoId repo, DocumentKind kind, int version) {
  return db.first<Document>(DOCUMENTS_OF_KIND "AND version = ?", {repo, name_of(kind), version});
}

std::vector<Document> document_history(Db& db, RepoId repo, DocumentKind kind) {
  return db.all<Document>(
      "SELECT version, '', source, author, created_at, unreadable FROM documents WHERE repo = ? AND kind = ? "
      "ORDER BY version DESC",
      {repo, name_of(kind)});
}

void add_document(Db& db, RepoId repo, DocumentKind kind, const Document& added) {
  db.run(
      "INSERT INTO documents (repo, kind, version, text, source, author, created_at, unreadable) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      {repo, name_of(kind), added.version, added.text, added.source, added.author, added.created_at, added.unreadable});
}

std::optional<PolicyFile> policy_file(Db& db, RepoId repo, DocumentKind kind) {
  return db.first<PolicyFile>(
      "SELECT path, read_at_commit, text, unreadable FROM policy_files WHERE repo = ? AND kind = ?",
      {repo, name_of(kind)});
}

void set_policy_file(Db& db, RepoId repo, DocumentKind kind, const PolicyFile& file) {
  db.run("REPLACE INTO policy_files (repo, kind, path, read_at_commit, text, unreadable) VALUES (?, ?, ?, ?, ?, ?)",
         {repo, name_of(kind), file.path, file.commit, file.text, file.unreadable});
}

}  // namespace mergebot::store
