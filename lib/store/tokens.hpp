#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/db.hpp"

namespace mergebot::store {

/// `write` includes the other two; `report` does not include `read`.
enum class Scope { read, report, write };

[[nodiscard]] const Strings& scope_names();
[[nodiscard]] const std::string& name_of(Scope scope);
[[nodiscard]] std::optional<Scope> scope_named(std::string_view name);

/// A named key to the admin API.
struct Token {
  std::string name;
  Scope scope = Scope::read;
  /// The only one that it opens, by its present name, which is empty once another repository has taken that.
  std::optional<std::string> repository;
  std::string created_by;
  Instant created_at;
  std::optional<Instant> revoked_at;
};

/// False if a token that is in use has that name.
[[nodiscard]] bool add_token(Db& db, const Token& token, std::string_view digest);
/// False if none that is in use has that name.
[[nodiscard]] bool revoke_token(Db& db, std::string_view name, Instant now);
/// Only one that is in use.
[[nodiscard]] std::optional<Token> token_with_digest(Db& db, std::string_view digest);
/// Oldest first, revoked ones too.
[[nodiscard]] std::vector<Token> tokens(Db& db);

}  // namespace mergebot::store
