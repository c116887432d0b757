#pragma once

#include <memory>

#include "base/clock.hpp"
#include "config/service.hpp"

namespace mergebot::server::setup {

/// What answers in place of the service until there are credentials: the pages that make a GitHub App.
class Wizard {
 public:
  /// Answers HTTP from here on. Throws InputError as Service does. `clock` must outlive it.
  Wizard(const config::Service& configuration, Clock& clock);
  /// Lets requests in progress finish, and frees the port and the data directory.
  ~Wizard();

  [[nodiscard]] int port() const;
  /// The App is stored, and config::load_service will find it.
  [[nodiscard]] bool done() const;

 private:
  class Steps;
  std::unique_ptr<Steps> steps_;
};

}  // namespace mergebot::server::setup
