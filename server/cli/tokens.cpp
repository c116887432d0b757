#include "server/tokens.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/clock.hpp"
#include "policy/names.hpp"
#include "server/admin.hpp"
#include "server/cli/commands.hpp"

namespace mergebot::cli {

void create_token(const Arguments& arguments) {
  store::Token token{.name = arguments.token_name,
                     .scope = store::scope_named(arguments.token_scope).value(),
                     .created_by = author_of(arguments),
                     .created_at = SystemClock().now()};
  token.repository = arguments.token_repository;
  if (token.repository) policy::check_repository_name(*token.repository);
  store::Store store(database_to_write(arguments));
  if (token.repository) print_warning(server::warning_if_unknown(store, *token.repository));
  fmt::print("{}\n", server::create_token(store, token));
  fmt::print(stderr, "Keep it now: it cannot be shown again.\n");
}

void list_tokens(const Arguments& arguments) {
  using server::Json;
  store::Store store(existing_database(arguments));
  Json listed = Json::array();
  for (const auto& token : store.read(store::tokens)) {
    listed.push_back({{"name", token.name},
                      {"scope", name_of(token.scope)},
                      {"repository", token.repository ? Json(*token.repository) : Json()},
                      {"created_by", token.created_by},
                      {"created_at", format_time(token.created_at)},
                      {"revoked_at", server::or_null(token.revoked_at)}});
    if (arguments.json) continue;
    fmt::print("{:<20}  {:<6}  {:<24}  made {} by {}{}\n", token.name, name_of(token.scope),
               token.repository.value_or("every repository"), format_time(token.created_at), token.created_by,
               token.revoked_at ? ", revoked " + format_time(*token.revoked_at) : "");
  }
  if (arguments.json) fmt::print("{}", server::to_text({{"tokens", listed}}));
}

void revoke_token(const Arguments& arguments) {
  store::Store store(existing_database(arguments));
  if (!store.write([&](store::Db& db) { return store::revoke_token(db, arguments.token_name, SystemClock().now()); })) {
    throw InputError(
        fmt::format("no token in use is called {}; `mergebot tokens list` names them", one_line(arguments.token_name)));
  }
  fmt::print("Revoked {}.\n", arguments.token_name);
}

}  // namespace mergebot::cli
