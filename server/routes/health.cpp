#include "server/routes/routes.hpp"

namespace mergebot::server {

void add_health_routes(Routes& routes, const Backend& backend) {
  const http::Response fine{200, {{"Content-Type", "text/plain"}, {"Cache-Control", "no-store"}}, "ok\n"};
  routes.push_back({"GET", "/healthz", [fine](const Call&, const http::Respond& respond) { respond(fine); }});

  routes.push_back(
      {"GET", "/metrics", on(backend.pools.database, [backend](const Call&) {
         return http::Response{200, {{"Content-Type", "text/plain; version=0.0.4"}}, backend.engine.metrics()};
       })});

  // GitHub's health is left out: deliveries must still be taken while its API is down.
  routes.push_back({"GET", "/readyz", on(backend.pools.database, [backend, fine](const Call&) {
                      backend.store.read([](store::Db& db) { return db.any("SELECT 1 FROM repos", {}); });
                      return backend.engine.can_store_events()
                                 ? http::Response(fine)
                                 : error_response(503, "deliveries cannot be stored; is the disk full?");
                    })});
}

}  // namespace mergebot::server
