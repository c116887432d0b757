#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <latch>

#include "bench/service/computed_forge.hpp"
#include "bench/service/measures.hpp"
#include "bench/service/parts.hpp"
#include "bench/service/rig.hpp"
#include "engine/app/engine.hpp"
#include "store/merges.hpp"

namespace mergebot::bench {
namespace {

constexpr int repository_count = 1'000;

/// The engine with its threads and its database, in this process. Real PRs would take hours to make.
class Fleet {
 public:
  explicit Fleet(const std::filesystem::path& database) : store_(database) { engine_.start(); }
  ~Fleet() { engine_.stop(); }

  void grow_to(int merges_in_each) {
    while (merges_in_each_ < merges_in_each) {
      const int number = ++merges_in_each_;
      std::vector<forge::Event> events;
      for (int id = 1; id <= repository_count; ++id) {
        const auto repository = ComputedForge::repository(id);
        const auto pull = forge_.pull(repository, number);
        const auto now = clock_.now();
        const Comment command{number, number, pull.author, "@mergebot merge", "", now, now};
        events.push_back({repository, pull.author, forge::PullChanged{pull, forge::PullAction::opened}});
        events.push_back({repository, pull.author, forge_.run_on(pull.head)});
        events.push_back({repository, pull.author, forge::CommentCreated{command}});
      }
      deliver(events);
      await_tasks(Duration::zero());
      require_all_waiting();
    }
  }

  /// For one merge in each repository. These have had no such events yet, and are of every age.
  double cpu_microseconds_an_event() {
    constexpr int rounds = 11;
    std::vector<double> costs;
    for (int round = 0; round < rounds; ++round) {
      std::vector<forge::Event> events;
      for (const auto outcome : {Outcome::pending, Outcome::success}) {
        for (int id = 1; id <= repository_count; ++id) {
          const auto repository = ComputedForge::repository(id);
          const auto head = forge_.pull(repository, merges_in_each_ - id % std::max(merges_in_each_ - 1, 1)).head;
          for (const int job : {2, 3})
            events.push_back({repository, "", forge_.job_on(head, 2 * round + job, outcome)});
        }
      }
      const double before = cpu_seconds(getpid());
      deliver(events);
      await_tasks(std::chrono::seconds(2));
      costs.push_back(1e6 * (cpu_seconds(getpid()) - before) / static_cast<double>(events.size()));
    }
    require_all_waiting();
    return median(costs);
  }

  [[nodiscard]] int pulls_read() const { return forge_.pulls_read; }

 private:
  void deliver(const std::vector<forge::Event>& events) {
    std::latch stored(std::ssize(events));
    for (const auto& event : events)
      engine_.receive(std::to_string(++deliveries_), event, [&](bool) { stored.count_down(); });
    stored.wait();
  }

  /// The catch-up's own tasks are always coming due.
  void await_tasks(Duration due_within) {
    await("the bot catches up", [&] {
      clock_.sleep_for(Duration(20));
      return !store_.read([&](store::Db& db) {
        return db.any("SELECT 1 FROM tasks WHERE due_at <= ? AND (number != 0 OR kind = 'ci_news')",
                      {clock_.now() + due_within});
      });
    });
  }

  void require_all_waiting() {
    require(store_.read(store::count_active_merges) == merges_in_each_ * repository_count, "every merge is waiting");
    const auto failed = [](store::Db& db) { return db.any("SELECT 1 FROM audit WHERE action = 'task_failed'", {}); };
    require(!store_.read(failed), "no task has failed");
  }

  SystemClock clock_;
  store::Store store_;
  ComputedForge forge_{clock_.now() - std::chrono::minutes(1)};
  std::unique_ptr<git::Mirrors> mirrors_ = make_computed_mirrors();
  engine::Engine engine_{store_, forge_, *mirrors_, clock_, {}};
  int merges_in_each_ = 0;
  int deliveries_ = 0;
};

void measure_fleet(const std::filesystem::path& database) {
  Fleet fleet(database);
  fleet.grow_to(1);
  const double small_cost = fleet.cpu_microseconds_an_event();
  print_figure("1,000 merges: CPU time for a check event", small_cost, "us");
  print_figure("1,000 merges: peak memory", peak_megabytes(getpid()), "MB");

  fleet.grow_to(100);
  const int read_before = fleet.pulls_read();
  const double large_cost = fleet.cpu_microseconds_an_event();
  print_figure("100,000 merges: CPU time for a check event", large_cost, "us");
  print_at_most("  against 1,000 merges", large_cost / small_cost, "x", 1.5);
  print_figure("  PRs read afresh meanwhile", fleet.pulls_read() - read_before, "");
  print_at_most("100,000 merges: peak memory", peak_megabytes(getpid()), "MB", 300);
}

}  // namespace

void measure_scale(const Programs& programs) {
  spdlog::set_level(spdlog::level::warn);
  const testing::TemporaryDirectory directory;
  measure_fleet(directory.path() / "mergebot.db");

  Rig rig(programs.mergebot);
  rig.replace_data(directory.path());
  print_at_most("the real program on that database: ready after SIGKILL", rig.restart(), "s", 2);
  require(rig.metric("mergebot_merges_active") == 100 * repository_count, "every merge is still waiting");
}

}  // namespace mergebot::bench
