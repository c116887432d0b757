#pragma once

#include <memory>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "config/service.hpp"

namespace mergebot::engine {
class Engine;
}
namespace mergebot::store {
class Store;
}

namespace mergebot::server {

/// The whole bot: database, forge, git mirrors, engine and HTTP routes.
class Service {
 public:
  /// Answers HTTP from here on, but runs no task until start(). Throws InputError, having changed no data, if the
  /// configuration cannot work or another instance is using the data directory. `clock` must outlive it.
  Service(const config::Service& configuration, Clock& clock);
  ~Service();

  [[nodiscard]] int port() const;
  [[nodiscard]] engine::Engine& engine();
  [[nodiscard]] store::Store& store();
  /// Each route, as "GET /healthz".
  [[nodiscard]] Strings routes() const;

  /// Starts the engine's background workers. Without it, tasks run only through engine().run_next_task().
  void start();
  /// Gives requests in progress a few seconds, then cuts short whatever still runs; it resumes at the next start.
  void stop();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace mergebot::server
