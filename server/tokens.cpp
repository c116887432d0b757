#include "server/tokens.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "server/secrets.hpp"

namespace mergebot::server {

std::string create_token(store::Store& store, const store::Token& token) {
  constexpr std::size_t longest_name = 100;
  if (token.name.empty() || token.name.size() > longest_name || !is_made_of(token.name, "._-")) {
    throw InputError(
        fmt::format("a token's name is up to {} letters, digits, dots, dashes and underscores", longest_name));
  }
  auto secret = std::string(token_prefix) + random_secret();
  if (!store.write([&](store::Db& db) { return store::add_token(db, token, digest_of(secret)); })) {
    throw InputError(fmt::format("there is a token called {} already; revoke it, or choose another name", token.name));
  }
  return secret;
}

std::optional<store::Token> find_token(store::Store& store, std::string_view secret) {
  return store.read([&](store::Db& db) { return store::token_with_digest(db, digest_of(secret)); });
}

std::optional<std::string> why_token_falls_short(const store::Token& token, store::Scope scope,
                                                 std::string_view subject) {
  if (token.scope != scope && token.scope != store::Scope::write) {
    return fmt::format("the token {} has the scope `{}`, and this needs `{}`", token.name, name_of(token.scope),
                       name_of(scope));
  }
  if (token.repository && !subject.empty() && !equals_ignoring_case(*token.repository, subject)) {
    return fmt::format("the token {} is only for {}", token.name,
                       token.repository->empty() ? "a repository that is gone" : *token.repository);
  }
  return std::nullopt;
}

}  // namespace mergebot::server
