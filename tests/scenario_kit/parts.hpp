#pragma once

#include <memory>
#include <optional>

#include "http/client.hpp"
#include "scenario_kit/bot.hpp"
#include "scenario_kit/scenario.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::scenario {

struct Scenario::Parts {
  explicit Parts(const Setup& setup);

  testing::TemporaryDirectory directory;
  testing::ManualClock clock;
  sandbox::GitHub github;
  Bot bot;
  bool form_webhooks;
  std::unique_ptr<http::Client> client = http::make_client({});
  std::optional<Catch::ScopedMessage> transcript;
};

}  // namespace mergebot::scenario
