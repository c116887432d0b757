#include "sandbox/github.hpp"

#include <fmt/format.h>

#include <utility>

#include "sandbox/crypto.hpp"
#include "sandbox/serving.hpp"

namespace mergebot::sandbox {
namespace {

http::Response serve_site(Site& site, const http::Request& request) {
  auto target = http::parse_target(request.target).value();
  if (auto signing_in = serve_oauth(site, request, target)) return *signing_in;
  if (auto making_app = serve_manifests(site, request, target)) return *making_app;
  if (request.method == "POST" && request.target == "/api/graphql") return serve_graphql(site, request);
  if (!request.target.starts_with("/api/v3/")) return serve_git(site, request, target);
  target.segments.erase(target.segments.begin(), target.segments.begin() + 2);
  return serve_rest(site, request, std::move(target));
}

http::Response serve_storage(Site& site, const http::Request& request) {
  if (request.headers.contains("Authorization")) site.traffic.note_mistake("a token was sent to the storage host");
  const std::scoped_lock lock(site.mutex);
  const auto found = site.downloads.find(request.target);
  if (found == site.downloads.end() || site.now() > found->second.expires_at) return {.status = 403};
  return {.body = found->second.content};
}

std::unique_ptr<http::Server> listen_for(Site& site, http::Response (*serve)(Site&, const http::Request&),
                                         int threads) {
  // Handlers block on git, which only delays other requests to the sandbox.
  const auto handler = [&site, serve](http::Request arrived, const http::Respond& respond) {
    site.traffic.after_latency([&site, serve, request = std::move(arrived), respond] {
      try {
        respond(site.traffic.pass(request, [&] { return serve(site, request); }));
      } catch (const std::exception& error) {
        site.traffic.note_mistake(fmt::format("{} {}: {}", request.method, request.target, error.what()));
        respond({.status = 500});
      }
    });
  };
  return std::make_unique<http::Server>(http::ServerOptions{.threads = threads}, handler);
}

}  // namespace

Repo* Site::find(const std::string& name) const {
  Repo* former = nullptr;
  for (const auto& repo : repos) {
    if (equals_ignoring_case(repo->state().name, name)) return repo.get();
    if (includes_ignoring_case(repo->state().former_names, name)) former = repo.get();
  }
  return former;
}

bool Site::accepts(const std::string& token) const {
  if (!options.bot_is_app) return token == GitHub::account_token();
  const auto found = tokens.find(token);
  return found != tokens.end() && now() < found->second.expires_at;
}

GitHub::GitHub(const Clock& clock, const std::filesystem::path& directory, const Options& options)
    : site_(std::make_unique<Site>(clock, std::filesystem::absolute(directory), options)),
      server_(listen_for(*site_, serve_site, options.threads)),
      storage_(listen_for(*site_, serve_storage, 1)) {
  site_->web_url = fmt::format("http://127.0.0.1:{}", server_->port());
  site_->api_url = site_->web_url + "/api/v3";
  site_->storage_url = fmt::format("http://127.0.0.1:{}", storage_->port());
}

GitHub::~GitHub() = default;

std::string GitHub::web_url() const { return site_->web_url; }
std::string GitHub::api_url() const { return site_->api_url; }
std::string GitHub::bot_login() const { return site_->bot_login(); }
std::string GitHub::private_key() { return app_private_key(); }
std::string GitHub::account_token() { return "ghp_sandboxAccountToken"; }
Webhooks& GitHub::webhooks() { return site_->webhooks; }
Traffic& GitHub::traffic() { return site_->traffic; }

Strings GitHub::tokens() const {
  const std::scoped_lock lock(site_->mutex);
  Strings all{account_token()};
  for (const auto& [token, grant] : site_->tokens) all.push_back(token);
  return all;
}

void GitHub::revoke_tokens() {
  const std::scoped_lock lock(site_->mutex);
  for (auto& [token, grant] : site_->tokens) grant.expires_at = {};
}

Repo& GitHub::create_repository(const std::string& name, const Files& files) {
  const std::scoped_lock lock(site_->mutex);
  Repo& repo = *site_->repos.emplace_back(std::make_unique<Repo>(*site_, name, nullptr));
  repo.set_role(bot_login(), Role::write);
  repo.set_branch(repo.default_branch(), repo.write_commit({.files = files, .message = "Start the project"}));
  return repo;
}

void GitHub::set_team(const std::string& team, const Strings& members) {
  const std::scoped_lock lock(site_->mutex);
  site_->teams[team] = members;
}

void GitHub::set_profile_name(const std::string& login, const std::string& name) {
  const std::scoped_lock lock(site_->mutex);
  site_->profile_names[login] = name;
}

void GitHub::set_allowance(int remaining) {
  const std::scoped_lock lock(site_->mutex);
  site_->allowance = remaining;
  site_->allowance_resets_at = site_->now() + std::chrono::hours(1);
}

void GitHub::set_rate_limiting(bool on) {
  const std::scoped_lock lock(site_->mutex);
  site_->rate_limiting = on;
}

}  // namespace mergebot::sandbox
