#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/clock.hpp"
#include "config/service.hpp"
#include "server/app/service.hpp"

namespace mergebot::scenario {

/// The service without its background workers, and with its log kept in memory. One at a time.
class Bot {
 public:
  Bot(config::Service configuration, Clock& clock);
  ~Bot();
  Bot(const Bot&) = delete;
  Bot& operator=(const Bot&) = delete;

  void start();
  void stop();
  [[nodiscard]] bool running() const { return service_ != nullptr; }
  [[nodiscard]] const config::Service& configuration() const { return configuration_; }
  [[nodiscard]] std::string url() const;

  [[nodiscard]] store::Store& store() { return service_->store(); }
  [[nodiscard]] engine::Engine& engine() { return service_->engine(); }

  bool run_next_task();
  [[nodiscard]] std::optional<Instant> next_due() const;
  [[nodiscard]] Strings failing_tasks() const;
  [[nodiscard]] std::string log() const;

 private:
  class Log;

  config::Service configuration_;
  Clock& clock_;
  std::shared_ptr<Log> log_;
  std::unique_ptr<server::Service> service_;
};

}  // namespace mergebot::scenario
