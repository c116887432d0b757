#include <fmt/core.h>

#include <thread>

#include "bench/service/check_events.hpp"
#include "bench/service/connection.hpp"
#include "bench/service/measures.hpp"
#include "bench/service/parts.hpp"

namespace mergebot::bench {
namespace {

constexpr std::size_t repository_count = 100;

class Fleet {
 public:
  explicit Fleet(Rig& rig) : rig_(rig), events_(rig.github()) {
    while (repos_.size() < repository_count) {
      repos_.push_back(&rig.add_repository(fmt::format("acme/project-{}", repos_.size())));
    }
  }

  void grow_to(std::size_t merge_count) {
    rig_.github().set_rate_limiting(false);  // The requests of many days are made here in minutes.
    while (merges_.size() < merge_count) {
      for (auto* repo : repos_) merges_.push_back(Rig::ask_to_merge(*repo));
      rig_.settle();
    }
    rig_.settle_ci_news();
    rig_.github().set_rate_limiting(true);
    require_all_waiting();
  }

  /// About 1,000 merges that have had no such events yet, so that each size has as many jobs to judge.
  double cpu_microseconds_an_event() {
    constexpr std::size_t merges_in_a_round = 1'000;
    constexpr std::size_t rounds = 11;
    const Receiver bot{port_of(rig_.bot().url()), "/webhook", rig_.bot().webhook_secret()};
    std::vector<Waiting> chosen;
    const std::size_t stride = (merges_.size() - measured_) / merges_in_a_round;
    for (; measured_ < merges_.size(); measured_ += stride) chosen.push_back(merges_[measured_]);
    std::vector<double> costs;
    for (std::size_t round = 0; round < rounds; ++round) {
      const auto payloads = events_.next(chosen, 2);
      const Flood flood(bot, payloads);
      const double before = cpu_seconds(rig_.bot().pid());
      flood.send();
      rig_.settle_ci_news();
      costs.push_back(1e6 * (cpu_seconds(rig_.bot().pid()) - before) / static_cast<double>(payloads.size()));
    }
    require_all_waiting();
    return median(costs);
  }

  int charged_calls_in(std::chrono::minutes time) {
    const int before = rig_.charged_calls();
    std::this_thread::sleep_for(time);
    rig_.settle();
    require_all_waiting();
    return rig_.charged_calls() - before;
  }

 private:
  void require_all_waiting() const {
    require(rig_.metric("mergebot_merges_active") == static_cast<double>(merges_.size()), "every merge is waiting");
  }

  Rig& rig_;
  CheckEvents events_;
  std::vector<sandbox::Repo*> repos_;
  std::vector<Waiting> merges_;
  std::size_t measured_ = 0;
};

}  // namespace

void measure_scale(const Programs& programs) {
  Rig rig(programs.mergebot);
  Fleet fleet(rig);
  fleet.grow_to(1'000);
  const double small_cost = fleet.cpu_microseconds_an_event();
  print_figure("1,000 merges: CPU time for a check event", small_cost, "us");
  print_figure("1,000 merges: peak memory", peak_megabytes(rig.bot().pid()), "MB");

  fleet.grow_to(10'000);
  const double large_cost = fleet.cpu_microseconds_an_event();
  print_figure("10,000 merges: CPU time for a check event", large_cost, "us");
  print_at_most("  against 1,000 merges", large_cost / small_cost, "x", 1.5);
  fleet.charged_calls_in(std::chrono::minutes(1));  // one catch-up, which finds the last changes
  print_at_most("idle: charged calls an hour, from 2 minutes", 30 * fleet.charged_calls_in(std::chrono::minutes(2)), "",
                5'000);
  print_at_most("peak memory", peak_megabytes(rig.bot().pid()), "MB", 150);
  print_at_most("after SIGKILL, start to ready", rig.restart(), "s", 2);
  print_figure("charged calls in the minute after that", fleet.charged_calls_in(std::chrono::minutes(1)), "");
}

}  // namespace mergebot::bench
