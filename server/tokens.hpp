#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "store/store.hpp"
#include "store/tokens.hpp"

/// Named tokens. Only their digests are stored.
namespace mergebot::server {

/// Each begins with this, so that a scanner of secrets can know one.
constexpr std::string_view token_prefix = "mbt_";

/// Returns the secret. Throws InputError for a name that is malformed or in use.
[[nodiscard]] std::string create_token(store::Store& store, const store::Token& token);
[[nodiscard]] std::optional<store::Token> find_token(store::Store& store, std::string_view secret);

/// Why the token does not open a route that needs `scope` on `subject`: "owner/name", an owner, or empty for neither.
[[nodiscard]] std::optional<std::string> why_token_falls_short(const store::Token& token, store::Scope scope,
                                                               std::string_view subject);

}  // namespace mergebot::server
