#include "engine/features/diagnosis/quarantine_watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

#include "base/markdown.hpp"
#include "core/diagnosis/shards.hpp"
#include "engine/repo/outbox.hpp"
#include "store/idle_tests.hpp"
#include "store/quarantines.hpp"
#include "store/trunk.hpp"

namespace mergebot::engine {
namespace {

constexpr Duration between_looks_at_quarantines = std::chrono::hours(1);

struct WatchQuarantines {
  static constexpr Kind kind{.name = "watch_quarantines", .lane = {"quarantines"}};
};

class QuarantineWatch {
 public:
  QuarantineWatch(store::Db& db, const Repo& repo)
      : db_(db),
        repo_(repo),
        since_(repo.now() - repo.settings().ci.flaky_window),
        failed_(store::failed_tests(db, repo.id)),
        idle_(store::idle_tests(db, repo.id, since_, std::numeric_limits<int>::max()).tests) {}

  [[nodiscard]] bool has_failed(const QuarantineMark& mark) const {
    return std::ranges::any_of(failed_, [&](const store::FailedTest& each) {
      return each.last_failed_at >= since_ && names_test(mark.test, each.test);
    });
  }

  /// A test that does not run does not fail either.
  [[nodiscard]] bool has_passed(const store::Quarantine& quarantine) const {
    const auto& name = quarantine.mark.test;
    const auto is_idle = [&](const store::IdleTest& test) { return names_test(name, test.name); };
    if (quarantine.since > since_ || has_failed(quarantine.mark) || std::ranges::any_of(idle_, is_idle)) return false;
    std::set<std::string> jobs;
    for (const auto& each : failed_) {
      if (!each.job.empty() && names_test(name, each.test)) jobs.insert(without_shard(each.job));
    }
    if (jobs.empty()) return store::any_job_passed(db_, repo_.id, since_);
    const auto history = store::job_history(
        db_, repo_.id, [&](const std::string& job) { return jobs.contains(without_shard(job)); }, since_);
    return std::ranges::any_of(history, [](const TrunkResult& each) { return each.check.outcome == Outcome::success; });
  }

 private:
  store::Db& db_;
  const Repo& repo_;
  Instant since_;
  std::vector<store::FailedTest> failed_;
  std::vector<store::IdleTest> idle_;
};

Effects word_of_passing(const Repo& repo, const QuarantineMark& mark) {
  const auto window = format_duration(repo.settings().ci.flaky_window);
  const auto next_step = mark.issue == 0 ? "Take it out of ci.quarantined_tests" : "Close this issue";
  Effects effects{Audit{.action = "quarantine_passing",
                        .detail = fmt::format("{} has been passing for {}. {}.", mark.test, window, next_step)}};
  if (mark.issue == 0) return effects;
  effects.emplace_back(PostComment{
      fmt::format("{} has been passing for {}: it has not been seen to fail on {} or on a PR. {}, so that its failures "
                  "count again.",
                  markdown::code(mark.test), window, markdown::code(repo.remote.default_branch), next_step)});
  return effects;
}

Step watch_quarantines(const DiagnosisPorts& ports, const WatchQuarantines& /*task*/, Run& run) {
  const auto& repo = ports.repo;
  if (repo.observing()) return run.done();
  const auto changed = repo.read([&](store::Db& db) {
    const QuarantineWatch watch(db, repo);
    auto all = store::quarantines(db, repo.id);
    std::erase_if(all, [&](const store::Quarantine& each) {
      return each.said_to_pass ? !watch.has_failed(each.mark) : !watch.has_passed(each);
    });
    return all;
  });
  return run.done([&](const Transaction& tx) {
    for (const auto& each : changed) {
      store::set_said_to_pass(tx.db, tx.repo, each.mark, !each.said_to_pass);
      if (!each.said_to_pass) emit(tx, each.mark.issue, word_of_passing(repo, each.mark));
    }
  });
}

}  // namespace

Duties<DiagnosisPorts> quarantine_watch_duties() { return {{watch_quarantines}}; }

void watch_quarantines_later(const Transaction& tx, const CaughtUp& round) {
  store::note_quarantined_names(tx.db, tx.repo, round.settings.ci.quarantined_tests, tx.now);
  if (store::quarantines(tx.db, tx.repo).empty()) return;
  tx.schedule(WatchQuarantines{}, tx.now + std::min(between_looks_at_quarantines, round.settings.ci.flaky_window));
}

}  // namespace mergebot::engine
