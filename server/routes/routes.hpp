#pragma once

#include <string>

#include "base/clock.hpp"
#include "engine/app/engine.hpp"
#include "server/forges.hpp"
#include "server/router.hpp"
#include "store/store.hpp"

/// Each file of this folder adds one group of routes.
namespace mergebot::server {

/// Apart, so that slow work of one kind cannot hold up another.
struct Pools {
  WorkerPool intake{1};     // large deliveries
  WorkerPool database{2};   // SQLite alone
  WorkerPool reports{1};    // logs that a CI sends
  WorkerPool forge{2};      // may wait for GitHub or git
  WorkerPool pages{2};      // web pages, which anybody may ask for: SQLite alone
  WorkerPool visitors{4};   // pages that may ask GitHub about whoever has signed in
  WorkerPool refreshes{1};  // reads of PRs for their pages, which nobody waits for
};

/// What routes work with. All of it outlives them.
struct Backend {
  store::Store& store;
  engine::Engine& engine;
  Clock& clock;
  Pools& pools;
};

void add_webhook_route(Routes& routes, const Backend& backend, WebhookParser parse, const Strings& secrets);
void add_health_routes(Routes& routes, const Backend& backend);
void add_repository_routes(Routes& routes, const Backend& backend);
void add_trunk_routes(Routes& routes, const Backend& backend);
void add_report_route(Routes& routes, const Backend& backend);
void add_queue_route(Routes& routes, const Backend& backend);
void add_command_routes(Routes& routes, const Backend& backend);

}  // namespace mergebot::server
