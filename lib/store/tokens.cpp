#include "store/tokens.hpp"

#include "store/repos.hpp"

namespace mergebot::store {
namespace {

#define TOKEN_COLUMNS                                                                                            \
  "SELECT tokens.name, scope, repo NOT NULL, coalesce(repos.name, ''), created_by, created_at, revoked_at FROM " \
  "tokens LEFT JOIN repos ON repos.id = repo "

Token read_token(Row& row) {
  Token token{row.text(), scope_named(row.text()).value()};
  const bool limited = row.flag();
  if (auto repository = row.text(); limited) token.repository = std::move(repository);
  token.created_by = row.text();
  token.created_at = row.time();
  if (const auto revoked_at = row.time(); revoked_at != Instant{}) token.revoked_at = revoked_at;
  return token;
}

}  // namespace

const Strings& scope_names() {
  static const Strings names{"read", "report", "write"};
  return names;
}

const std::string& name_of(Scope scope) { return scope_names().at(static_cast<std::size_t>(scope)); }

std::optional<Scope> scope_named(std::string_view name) { return enum_named<Scope>(scope_names(), name); }

bool add_token(Db& db, const Token& token, std::string_view digest) {
  if (db.any("SELECT 1 FROM tokens WHERE name = ? AND revoked_at = 0", {token.name})) return false;
  const RepoId repo = token.repository ? reserve_repo(db, *token.repository) : 0;
  db.run("INSERT INTO tokens (digest, name, scope, repo, created_by, created_at) VALUES (?, ?, ?, nullif(?, 0), ?, ?)",
         {digest, token.name, name_of(token.scope), repo, token.created_by, token.created_at});
  return true;
}

bool revoke_token(Db& db, std::string_view name, Instant now) {
  return db.run("UPDATE tokens SET revoked_at = ? WHERE name = ? AND revoked_at = 0", {now, name}) > 0;
}

std::optional<Token> token_with_digest(Db& db, std::string_view digest) {
  return db.first(TOKEN_COLUMNS "WHERE digest = ? AND revoked_at = 0", {digest}, read_token);
}

std::vector<Token> tokens(Db& db) { return db.all(TOKEN_COLUMNS "ORDER BY created_at, tokens.name", {}, read_token); }

}  // namespace mergebot::store
