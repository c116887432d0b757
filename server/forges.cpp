#include "server/forges.hpp"

#include <fmt/core.h>

#include "gitea/gitea.hpp"
#include "gitea/webhook.hpp"
#include "github/github.hpp"
#include "github/webhook.hpp"
#include "http/url.hpp"
#include "rest/pipeline.hpp"
#include "server/data_directory.hpp"
#include "store/home.hpp"
#include "store/store.hpp"

namespace mergebot::server {
namespace {

bool is_same_address(const std::string& left, const std::string& right) {
  return rest::same_origin(left, right) &&
         http::parse_url(left).value().target == http::parse_url(right).value().target;
}

std::optional<store::Home> home_of(const std::filesystem::path& database) {
  if (std::error_code ignored; !exists(database, ignored)) return std::nullopt;
  try {
    store::Db db(database);
    db.run_script("PRAGMA query_only = ON");
    (void)store::pending_migrations(db);
    return store::home(db);
  } catch (const std::runtime_error& error) {
    throw InputError(fmt::format("cannot open the database {}: {}", database.string(), error.what()));
  }
}

}  // namespace

Adapter adapter_for(const config::Service& configuration, http::Client& client, Clock& clock) {
  rest::OAuthClient sign_in{name_of(configuration.forge), configuration.web_url(), configuration.github_api_url,
                            configuration.client_id, configuration.client_secret};
  if (configuration.forge == config::ForgeKind::github) {
    return {github::connect({configuration.github_url, configuration.github_api_url, configuration.app_id,
                             configuration.private_key, configuration.github_token},
                            client, clock),
            github::parse_webhook, sign_in};
  }
  sign_in.api_url = configuration.forge_url + "/api/v1";
  sign_in.scope = "read:user";
  const bool is_forgejo = configuration.forge == config::ForgeKind::forgejo;
  return {gitea::connect({configuration.forge_url, configuration.forge_token, is_forgejo}, client, clock),
          gitea::parse_webhook, sign_in};
}

void require_own_data(const config::Service& configuration) {
  const auto home = home_of(DataDirectory{configuration.data_dir}.database());
  if (!home) return;
  // A Gitea that is upgraded to Forgejo keeps its ids.
  const bool same_kind =
      (home->kind == name_of(config::ForgeKind::github)) == (configuration.forge == config::ForgeKind::github);
  const bool same_server = home->url.empty() || is_same_address(home->url, configuration.web_url()) ||
                           is_same_address(home->url, configuration.forge_moved_from);
  if (same_kind && same_server) return;
  throw InputError(fmt::format(
      "the data directory {} belongs to another forge: {}{}, not {} at {}. Give each forge its own MERGEBOT_DATA_DIR{}",
      configuration.data_dir.string(), home->kind, home->url.empty() ? "" : " at " + home->url,
      name_of(configuration.forge), configuration.web_url(),
      same_kind ? ". If it is one server that has moved, set MERGEBOT_FORGE_MOVED_FROM=" + home->url : ""));
}

void claim_data(store::Db& db, const config::Service& configuration) {
  store::set_home(db, {name_of(configuration.forge), configuration.web_url()});
}

}  // namespace mergebot::server
