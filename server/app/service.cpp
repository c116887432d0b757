#include "server/app/service.hpp"

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>

#include "http/client.hpp"
#include "server/channels.hpp"
#include "server/data_directory.hpp"
#include "server/forges.hpp"
#include "server/routes/routes.hpp"
#include "server/setup/welcome.hpp"
#include "server/web/pages.hpp"

namespace mergebot::server {
namespace {

constexpr Duration grace_for_requests = std::chrono::seconds(3);
/// Checking and reading deliveries takes more time than storing them.
constexpr int io_threads = 2;

}  // namespace

struct Service::Parts {
  ~Parts() { stop(); }

  void handle(http::Request request, const http::Respond& respond) const {
    if (ready) return router->handle(std::move(request), respond);
    // An upgrade of a large database must not look like a hang to whatever restarts us.
    respond(request.target == "/healthz" ? http::Response{} : error_response(503, "the service is starting"));
  }

  void open_routes(const config::Service& configuration, const DataDirectory& data, Clock& clock) {
    const Backend backend{*store, *engine, clock, pools};
    Routes routes;
    Strings secrets{given_or_generated(configuration.webhook_secret, data.webhook_secret(), "webhook secret")};
    if (!configuration.previous_webhook_secret.empty()) secrets.push_back(configuration.previous_webhook_secret);
    add_webhook_route(routes, backend, adapter.parse_webhook, secrets);
    add_health_routes(routes, backend);
    add_repository_routes(routes, backend);
    add_trunk_routes(routes, backend);
    add_report_route(routes, backend);
    add_queue_route(routes, backend);
    add_command_routes(routes, backend);
    admin_token.emplace(given_or_generated(configuration.admin_token, data.admin_token(), "admin token"), clock);
    site.emplace(*store, clock, *admin_token,
                 web::SiteOptions{configuration.public_url, !configuration.client_id.empty(), adapter.forge->site()});
    web::add_frame_routes(routes, *site, pools.pages);
    pages.emplace(*site, backend, *client, adapter.sign_in);
    web::add_page_routes(routes, *pages);
    setup::add_welcome_route(routes, *pages, configuration);
    router.emplace(std::move(routes), *admin_token, web::missing_page(*site, pools.pages),
                   NamedTokens{*store, pools.database});
    ready = true;
  }

  void stop() {
    std::call_once(stopped, [this] {
      if (server) server->stop(grace_for_requests);
      if (client) client->shut_down();
      if (mirrors) mirrors->shut_down();
      for (WorkerPool* pool : {&pools.intake, &pools.database, &pools.forge, &pools.pages, &pools.visitors,
                               &pools.refreshes, &pools.reports}) {
        pool->stop();
        pool->join();
      }
      if (engine) engine->stop();
    });
  }

  std::optional<DirectoryLock> lock;
  std::unique_ptr<http::Client> client;
  Adapter adapter;
  std::unique_ptr<git::Mirrors> mirrors;
  std::optional<store::Store> store;
  std::optional<engine::Engine> engine;
  std::optional<AdminToken> admin_token;
  std::optional<web::Site> site;
  std::optional<web::Pages> pages;
  Pools pools;
  std::optional<Router> router;
  std::atomic<bool> ready = false;
  std::optional<http::Server> server;
  std::once_flag stopped;
};

Service::Service(const config::Service& configuration, Clock& clock) : parts_(std::make_unique<Parts>()) {
  Parts& parts = *parts_;
  const DataDirectory data{configuration.data_dir};

  // Whatever can be refused comes before whatever writes.
  if (std::error_code ignored; exists(data.root, ignored)) parts.lock.emplace(data.root);
  parts.client = http::make_client({configuration.ca_file, configuration.https_proxy, configuration.no_proxy});
  parts.adapter = adapter_for(configuration, *parts.client, clock);
  require_own_data(configuration);
  parts.mirrors = mirrors_for(configuration);
  parts.server.emplace(
      http::ServerOptions{.host = configuration.host, .port = configuration.port, .threads = io_threads},
      [&parts](http::Request request, const http::Respond& respond) { parts.handle(std::move(request), respond); });

  data.create();
  if (!parts.lock) parts.lock.emplace(data.root);
  parts.store.emplace(data.database());
  parts.store->write([&](store::Db& db) { claim_data(db, configuration); });
  parts.engine.emplace(*parts.store, *parts.adapter.forge, *parts.mirrors, clock,
                       engine::Options{configuration.handles, configuration.allowed_owners,
                                       configuration.reconcile_interval, configuration.public_url,
                                       std::bind_front(post_notice, std::ref(*parts.client), configuration.channels)});
  parts.open_routes(configuration, data, clock);
}

Service::~Service() = default;

int Service::port() const { return parts_->server->port(); }
engine::Engine& Service::engine() { return *parts_->engine; }
store::Store& Service::store() { return *parts_->store; }

Strings Service::routes() const {
  return mapped(parts_->router->routes(), [](const Route& route) { return route.method + " " + route.pattern; });
}

void Service::start() { parts_->engine->start(); }
void Service::stop() { parts_->stop(); }

}  // namespace mergebot::server
