#include "simulation/run.hpp"

#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>

#include "base/errors.hpp"
#include "engine/app/engine.hpp"
#include "simulation/admin.hpp"
#include "simulation/ending.hpp"
#include "simulation/people.hpp"
#include "simulation/stand_ins.hpp"
#include "store/merges.hpp"
#include "store/tasks.hpp"
#include "support/failing_tasks.hpp"
#include "support/manual_clock.hpp"

namespace mergebot::simulation {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_tasks_at_once = 4;
constexpr int most_tasks_a_run = 10'000;
/// Longer than the time between two catch-ups.
constexpr Duration rest_that_ends_a_run = 65s;
/// Far below `merge.timeout`, which must not be what rescues a forgotten merge.
constexpr Duration longest_drain = 30min;

class LogInTimeline final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit LogInTimeline(Journal& journal) : journal_(journal) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    journal_.note("| {}", replace_all({message.payload.data(), message.payload.size()}, "repo=acme/widgets ", ""));
  }
  void flush_() override {}

  Journal& journal_;
};

/// Far quicker than a new store, which would prepare every statement again. So would a pragma that defers foreign keys,
/// which is why the newest tables go first.
void empty_tables(store::Db& db) {
  for (const auto& table :
       db.all("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name = 'repos', rowid DESC", {},
              &store::Row::text)) {
    db.run("DELETE FROM " + table);
  }
}

void run_in_order(const std::vector<std::function<void()>>& jobs) {
  for (const auto& job : jobs) job();
}

FaultMix random_mix(Random& random) {
  FaultMix mix;
  for (int* rate : {&mix.crashes, &mix.errors, &mix.late_writes, &mix.rate_limits, &mix.races, &mix.bad_webhooks}) {
    *rate = random.one_of({0, 1, 2, 4});
  }
  return mix;
}

class Run {
 public:
  Run(store::Store& store, std::uint64_t seed, bool with_timeline)
      : store_(store), random_(seed), journal_(clock_, with_timeline), hub_(clock_, random_) {
    spdlog::set_default_logger(std::make_shared<spdlog::logger>("run", std::make_shared<LogInTimeline>(journal_)));
    spdlog::set_level(with_timeline ? spdlog::level::debug : spdlog::level::off);
    wire_.meanwhile = [this](bool other_lanes) { interrupt(other_lanes); };
  }
  ~Run() { spdlog::set_level(spdlog::level::off); }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  RunReport play() {
    set_up();
    wire_.mix = random_mix(random_);
    while (acts_left_ > 0 && going()) play_round();
    drain();
    if (going()) store_.read([&](store::Db& db) { check_ending(hub_, oracle_.books, db, journal_); });
    return {journal_.failure, journal_.totals, journal_.timeline};
  }

 private:
  [[nodiscard]] bool going() const { return journal_.failure.empty(); }

  void set_up() {
    store_.write(empty_tables);
    admin_.set_up();
    const auto& house = oracle_.books.house;
    channel_is_down_ = house.notifies && random_.percent(50);
    acts_left_ = random_.percent(12) ? random_.between(12, 28) : random_.between(3, 10);
    start_engine();
    // Commands from before the bot first heard of the repository are not meant to run.
    deliver_webhooks();
    if (house.in_files && house.is_read_early) work(most_tasks_a_run);
  }

  /// A notice whose answer was lost is sent again, but no other.
  void post_notice(const std::string& text) {
    if (channel_is_down_) {
      journal_.count("notices: met a channel that was down");
      throw TransientError("the channel is down");
    }
    wire_.call({"post_notice", Channel::git, true}, [&] {
      journal_.note("the channel is told: {}", one_line(text));
      return oracle_.books.notices.emplace_back(text);
    });
    journal_.count("notices");
    if (!answered_notices_.insert(text).second) journal_.fail("a notice was sent twice");
  }

  void start_engine() {
    engine_.reset();
    wire_.crashed = false;
    const auto post = [this](const std::string& /*channel*/, const std::string& text) { post_notice(text); };
    engine_.emplace(store_, *forge_, *mirrors_, clock_, engine::Options{.post_notice = post, .run_jobs = run_in_order});
  }

  void recover_from_crash() {
    journal_.count("crashes");
    if (random_.percent(10)) {
      journal_.note("the mirror is lost");
      mirrored_.clear();
    }
    if (random_.percent(25)) {
      let_somebody_act();
      journal_.note("the bot is down, and misses {} webhooks", hub_.webhooks.size());
      hub_.webhooks.clear();
    }
    journal_.note("the bot starts again");
    start_engine();
  }

  /// Each act has a second of its own, since GitHub's times cannot order two within one.
  void let_somebody_act() {
    if (acts_left_ == 0) return;
    --acts_left_;
    clock_.advance(1s);
    if (!admin_.maybe_act()) crowd_.act();
  }

  void send_webhooks() {
    const int rate = wire_.mix.bad_webhooks;
    for (auto& webhook : std::exchange(hub_.webhooks, {})) {
      if (random_.percent(rate * 8)) {
        journal_.count("faults: lost webhooks");
        journal_.note("webhook {} is lost", describe(webhook));
        continue;
      }
      auto due = clock_.now();
      if (random_.percent(rate * 8)) {
        journal_.count("faults: delayed webhooks");
        due += Duration(random_.between(1, random_.one_of({2'000, 20'000, 150'000})));
      }
      if (random_.percent(rate * 4)) {
        journal_.count("faults: repeated webhooks");
        in_flight_.emplace(due + Duration(random_.below(30'000)), webhook);
      }
      in_flight_.emplace(due, std::move(webhook));
    }
  }

  static std::string describe(const Webhook& webhook) {
    const auto& what = webhook.event.what;
    std::string news = "CI";
    if (const auto* said = std::get_if<forge::CommentCreated>(&what))
      news = fmt::format("comment {}", said->comment.id);
    if (const auto* review = std::get_if<forge::ReviewChanged>(&what))
      news = fmt::format("review of #{}", review->pull.number);
    if (const auto* change = std::get_if<forge::PullChanged>(&what))
      news = fmt::format("change to #{}", change->pull.number);
    if (const auto* push = std::get_if<forge::Pushed>(&what)) news = "push to " + push->branch;
    return fmt::format("{} ({})", webhook.tick, news);
  }

  void deliver_webhooks() {
    send_webhooks();
    while (!in_flight_.empty() && in_flight_.begin()->first <= clock_.now()) {
      const auto entry = in_flight_.extract(in_flight_.begin());
      const auto& webhook = entry.mapped();
      journal_.note("webhook {} arrives", describe(webhook));
      engine_->receive(std::to_string(webhook.tick), webhook.event, [&](bool stored) {
        if (!stored) journal_.fail("a webhook was refused");
      });
      oracle_.stored(webhook);
    }
  }

  bool run_task() {
    if (wire_.crashed || !going()) return false;
    bool ran = true;
    oracle_.task_begins();
    ++journal_.depth;
    try {
      ran = engine_->run_next_task();
    } catch (const Crash&) {
      wire_.crashed = true;
    }
    --journal_.depth;
    oracle_.task_ends();
    if (ran) journal_.count(journal_.depth == 0 ? "tasks" : "tasks: in the middle of another");
    if (ran && ++tasks_run_ > most_tasks_a_run) journal_.fail("the bot's tasks never end");
    return ran;
  }

  /// Between two calls of a running task.
  void interrupt(bool other_lanes) {
    if (random_.percent(45)) let_somebody_act();
    if (random_.percent(75)) deliver_webhooks();
    if (!other_lanes || journal_.depth == most_tasks_at_once) return;
    for (int left = random_.below(8); left > 0 && run_task();) --left;
  }

  void work(int most_tasks) {
    for (; most_tasks > 0; --most_tasks) {
      wire_.release_due_writes();
      deliver_webhooks();
      const bool ran = run_task();
      if (random_.per_mille(wire_.mix.crashes * 3)) wire_.crashed = true;
      if (wire_.crashed) recover_from_crash();
      if (!ran) return;
    }
  }

  void play_round() {
    let_somebody_act();
    work(random_.percent(70) ? most_tasks_a_run : random_.below(6));
    clock_.advance(Duration(random_.below(random_.one_of({500, 3'000, 3'000, 25'000}))));
    if (random_.percent(50)) work(most_tasks_a_run);
  }

  /// Empty if nothing is.
  [[nodiscard]] std::string still_going_on() {
    if (wire_.holds_writes() || !in_flight_.empty()) return "something is on its way";
    for (const auto& [branch, tips] : hub_.branches) {
      if (is_candidate(branch)) return fmt::format("the branch {} is left", branch);
    }
    return store_.read([&](store::Db& db) -> std::string {
      for (const auto& failing : testing::failing_tasks(db)) {
        if (!channel_is_down_ || !failing.starts_with("notice ")) return "a task keeps failing: " + failing;
      }
      if (db.any("SELECT 1 FROM tasks WHERE kind = 'audit_branch' AND waits > 0", {})) return "the audit is held up";
      return store::count_active_merges(db) > 0 ? "a merge never ends" : "";
    });
  }

  void drain() {
    if (!going()) return;
    // CI ends next, and must not share a second with the last act.
    clock_.advance(1s);
    journal_.note("the faults stop");
    wire_.mix = {};
    hub_.set_outage(false);
    if (oracle_.books.paused) admin_.set_paused(false);
    const auto deadline = clock_.now() + longest_drain;
    auto changed_at = clock_.now();
    while (going()) {
      const Tick before = hub_.tick;
      work(most_tasks_a_run);
      const bool ci_ended = crowd_.finish_all_ci();
      const auto now = clock_.now();
      if (hub_.tick != before) changed_at = now;
      const auto unfinished = still_going_on();
      if (unfinished.empty() && now - changed_at >= rest_that_ends_a_run) {
        // Everything else has had to end without the channel.
        if (!std::exchange(channel_is_down_, false) || still_going_on().empty()) return;
      }
      if (now > deadline) return journal_.fail(unfinished.empty() ? "the bot never comes to rest" : unfinished);
      const auto due = store_.read([&](store::Db& db) { return store::next_due_after(db, now); });
      clock_.advance(ci_ended ? Duration(1s) : std::clamp<Duration>(due.value_or(now) - now, 1s, 33s));
    }
  }

  store::Store& store_;
  testing::ManualClock clock_;
  Random random_;
  Journal journal_;
  Hub hub_;
  Wire wire_{clock_, random_, journal_};
  Oracle oracle_{hub_, journal_};
  Crowd crowd_{hub_, oracle_, random_, journal_};
  Admin admin_{store_, hub_, oracle_, random_, journal_};
  std::set<Sha> mirrored_;
  std::unique_ptr<forge::Forge> forge_ = make_forge({hub_, wire_, oracle_, journal_});
  std::unique_ptr<git::Mirrors> mirrors_ = make_mirrors({hub_, wire_, oracle_, journal_}, mirrored_);
  std::optional<engine::Engine> engine_;
  std::multimap<Instant, Webhook> in_flight_;
  std::set<std::string> answered_notices_;
  bool channel_is_down_ = false;
  int acts_left_ = 0;
  int tasks_run_ = 0;
};

}  // namespace

RunReport play_seed(store::Store& store, std::uint64_t seed, bool with_timeline) {
  return Run(store, seed, with_timeline).play();
}

}  // namespace mergebot::simulation
