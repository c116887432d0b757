#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "bench/service/charges.hpp"
#include "bench/service/measures.hpp"
#include "bench/service/parts.hpp"
#include "engine/app/engine.hpp"
#include "sandbox/github.hpp"
#include "sandbox/past.hpp"
#include "server/app/service.hpp"
#include "support/manual_clock.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t idle_repositories = 1'000;
constexpr const char* idle_secret = "bench-secret-0123456789abcdef0123456789";

/// The whole bot in this process, on a clock that skips the waiting, so that tokens and rounds keep their real lengths.
class IdleOwner {
 public:
  IdleOwner() {
    github_.webhooks().aim_at({fmt::format("http://127.0.0.1:{}/webhook", service_.port()), idle_secret});
    github_.set_rate_limiting(false);  // Getting to know them all is not what is measured.
    while (repos_.size() < idle_repositories) {
      repos_.push_back(&github_.create_repository(fmt::format("acme/project-{}", repos_.size())));
      sandbox::add_closed_pulls(*repos_.back(), 100);
    }
    pass(1h);
    pass(2h);
    github_.set_rate_limiting(true);
  }

  Charges charges_in_an_hour() {
    const auto before = github_.traffic().exchanges().size();
    for (int round = 0; round < 60; ++round) pass(1min);
    const auto all = github_.traffic().exchanges();
    return charges_for(std::span(all).subspan(before));
  }

  /// The command is written just after a round.
  int minutes_to_find_a_command(std::size_t repository) {
    sandbox::Repo& repo = *repos_.at(repository);
    repo.comment(1, "alice", "@mergebot help");
    github_.webhooks().drop();
    int minutes = 0;
    for (; repo.comments(1).size() == 1; ++minutes) {
      require(minutes < 20, "the command is found");
      pass(1min);
    }
    return minutes;
  }

 private:
  void pass(Duration time) {
    clock_.advance(time);
    do {
      while (service_.engine().run_next_task()) continue;
    } while (github_.webhooks().deliver() > 0);
    require(github_.webhooks().failures().empty(), "the bot takes every delivery");
  }

  testing::TemporaryDirectory directory_;
  testing::ManualClock clock_;
  sandbox::GitHub github_{clock_, directory_.path() / "github"};
  server::Service service_{{.port = 0,
                            .data_dir = directory_.path() / "bot",
                            .github_url = github_.web_url(),
                            .github_api_url = github_.api_url(),
                            .app_id = sandbox::app_id,
                            .private_key = sandbox::GitHub::private_key(),
                            .webhook_secret = idle_secret,
                            .admin_token = idle_secret},
                           clock_};
  std::vector<sandbox::Repo*> repos_;
};

}  // namespace

void measure_idle(const Programs& /*programs*/) {
  constexpr double least_allowance = 5'000;
  spdlog::set_level(spdlog::level::warn);
  IdleOwner owner;
  const auto charges = owner.charges_in_an_hour();
  require(charges.tokens > 0, "the token is renewed");
  print_figure("charged REST calls", charges.calls, "");
  print_figure("GraphQL queries, of one point each", charges.queries, "");
  print_at_most("both together, of an allowance of 5,000", 100 * (charges.calls + charges.queries) / least_allowance,
                "%", 10);
  int slowest = 0;
  for (const std::size_t repository : {0, 500, 999})
    slowest = std::max(slowest, owner.minutes_to_find_a_command(repository));
  print_at_most("a command whose webhook was lost is answered after", slowest, "min", 5);
}

}  // namespace mergebot::bench
