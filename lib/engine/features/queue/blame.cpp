#include "engine/features/queue/blame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/queue/red_tip.hpp"
#include "core/queue/ruling.hpp"
#include "core/queue/wording.hpp"
#include "engine/facts/job_failures.hpp"
#include "engine/features/queue/building.hpp"
#include "engine/features/queue/sorting.hpp"
#include "engine/features/queue/tasks.hpp"
#include "engine/features/queue/trials.hpp"
#include "engine/repo/outbox.hpp"
#include "engine/repo/picture.hpp"
#include "store/ci.hpp"

namespace mergebot::engine {
namespace {

using queue::Fault;
using ReadChecks = std::vector<queue::ReadCheck>;

std::vector<Check> stored_checks_of(const QueuePorts& ports, const Sha& commit) {
  return fold_checks(ports.repo.query(store::ci_report, commit), ports.repo.bot().login);
}

/// With the logs of those that failed and are shards of one of `jobs`.
ReadChecks read_checks_of(const QueuePorts& ports, const Sha& commit, const Strings& jobs) {
  ReadChecks read;
  for (auto& check : stored_checks_of(ports, commit)) {
    auto& each = read.emplace_back(queue::ReadCheck{std::move(check)});
    const auto is_its_job = [&](const std::string& job) { return queue::is_counterpart(each.check, job); };
    if (std::ranges::none_of(jobs, is_its_job)) continue;
    each = queue::timed_out_if_hung(std::move(each), ports.repo.settings().queue.timeout, ports.repo.now());
    if (each.failures || !failed(each.check)) continue;
    each.failures = each.check.outcome == Outcome::cancelled
                        ? JobFailures{}
                        : try_failures_of(ports.repo, ports.logs, commit, each.check);
    if (each.failures) each.check.failure_line = each.failures->line;
  }
  return read;
}

/// A failed candidate beside the tip, or beside a control.
class TipComparison {
 public:
  TipComparison(const QueuePorts& ports, const queue::Lineup& lineup, const queue::Contender& candidate)
      : ports_(ports),
        lineup_(lineup),
        candidate_(candidate),
        trial_(candidate.trial),
        yardstick_(trial_.compared_with.empty() ? lineup.queue.tip : trial_.compared_with),
        control_(std::ranges::find(lineup.controls, yardstick_, &queue::Trial::commit)),
        failures_(read_checks_of(ports, trial_.tested, trial_.failed_checks)) {
    std::erase_if(failures_, [&](const queue::ReadCheck& each) {
      return !failed(each.check) || !includes(trial_.failed_checks, each.check.name);
    });
  }

  [[nodiscard]] Fault fault() const {
    return queue::whose_fault(failures_, read_checks_of(ports_, yardstick_, trial_.failed_checks));
  }

  void hold() const {
    const auto checks = mapped(failures_, &queue::ReadCheck::check);
    const auto& queue = lineup_.queue;
    ports_.repo.write([&](const Transaction& tx) {
      const queue::Hold hold{
          queue::held_by_red_tip(queue.branch, checks), {}, yardstick_, trial_.failed_checks, tx.now};
      for (const int member : candidate_.members) store::save_hold(tx.db, tx.repo, lineup_.entry(member), hold);
      drop_trial(tx, trial_);
      if (has_control()) drop_trial(tx, *control_);
      if (queue.told_red == queue.tip) return;
      change_queue(tx, queue.branch, [](queue::Queue& known) { known.told_red = known.tip; });
      emit(tx, entry().pull,
           {Audit{"", "queue_held",
                  fmt::format("{} fails {} at {}: {}", queue.branch, checks.front().name, short_sha(queue.tip),
                              checks.front().failure_line)}});
    });
  }

  std::optional<Instant> settle() const {
    if (fails_only_in_other_lanes() || is_excused_by_now()) {
      ports_.repo.write([&](const Transaction& tx) { drop_trial(tx, trial_); });
      return std::nullopt;
    }
    if (trial_.compared_with.empty() && !failures_.empty()) fresh_ci(ports_.repo, ports_.ci, yardstick_);
    const auto found = fault();
    if (found == Fault::of_the_tip) {
      hold();
    } else if (wants_a_control(found)) {
      start_control();
    } else if (found == Fault::own || !tip_is_in_doubt()) {
      blame();
    } else {
      return wait_for_tip(found == Fault::pending);
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool has_control() const { return control_ != lineup_.controls.end(); }
  [[nodiscard]] const queue::Entry& entry() const { return lineup_.entry(candidate_.last()); }

  /// Those lanes have passed and landed since, so it was a flake of theirs.
  [[nodiscard]] bool fails_only_in_other_lanes() const {
    const auto names = queue::checks_for(entry().lanes, ports_.repo.settings().queue);
    // A check that never started may be one that only the PRs ahead needed.
    if (failures_.empty()) {
      if (trial_.steps.size() == candidate_.steps.size()) return false;
      const auto& settings = ports_.repo.settings().queue;
      const auto paths = paths_between(ports_.mirror, trial_.steps.front().parent, trial_.commit);
      return queue::checks_for(queue::LaneMap(settings).lanes_of(paths), settings) != names;
    }
    const auto checks = stored_checks_of(ports_, trial_.tested);
    return std::ranges::none_of(
        failures_, [&](const queue::ReadCheck& each) { return queue::bears_on_trial(each.check, checks, names); });
  }

  /// A test may have been quarantined since, or have lost its excuse only through a PR that has landed.
  [[nodiscard]] bool is_excused_by_now() const {
    if (failures_.empty()) return false;
    const auto names = queue::checks_for(entry().lanes, ports_.repo.settings().queue);
    const auto checks = diagnosed_checks(ports_, trial_, names, entry().fixes, Facts::remembered);
    return std::ranges::all_of(failures_, [&](const queue::ReadCheck& each) {
      const auto check = std::ranges::find(checks, each.check.name, &Check::name);
      const auto was_kept_back = [&](const Check& other) { return includes(other.kept_back_by, each.check.name); };
      return check != checks.end() && std::ranges::none_of(checks, was_kept_back) &&
             (check->failure_class == FailureClass::quarantined || check->failure_class == FailureClass::unstable);
    });
  }

  [[nodiscard]] std::string signature() const {
    Strings all;
    for (const auto& each : failures_) {
      if (each.failures) all.insert(all.end(), each.failures->signatures.begin(), each.failures->signatures.end());
    }
    return shorten(join(all, "\n"), 2000);
  }

  /// Two PRs in a row that fail alike suggest that something outside the code has broken.
  [[nodiscard]] bool fails_like_the_last() const {
    return !lineup_.queue.last_blamed.empty() && lineup_.queue.last_blamed == signature();
  }

  [[nodiscard]] bool tip_is_in_doubt() const {
    return lineup_.queue.unproven.overlap(entry().lanes) || fails_like_the_last();
  }

  /// A result that the tip had before the comparison began may be out of date.
  [[nodiscard]] bool wants_a_control(Fault found) const {
    if (found == Fault::own) return trial_.compared_with.empty() && fails_like_the_last();
    return found == Fault::untested && tip_is_in_doubt() && !has_control();
  }

  void blame() const {
    ports_.repo.write([&](const Transaction& tx) {
      end_entry(ports_.repo, tx, entry(), queue::blame_text(lineup_.queue.branch, trial_));
      change_queue(tx, lineup_.queue.branch, [&](queue::Queue& known) {
        known.failure_rate = queue::next_failure_rate(known.failure_rate, true);
        known.last_blamed = signature();
      });
    });
  }

  void compare_with(const Transaction& tx, const Sha& commit) const {
    auto trial = trial_;
    trial.compared_with = commit;
    store::update_trial(tx.db, tx.repo, trial);
  }

  /// A commit of its own, since the tip's would start no CI or be mistaken for the branch's.
  void start_control() const {
    const auto& queue = lineup_.queue;
    const auto bot = ports_.repo.signature(ports_.repo.now());
    const auto commit = write_unused(ports_, {.tree = ports_.mirror.commit(queue.tip).tree,
                                              .parents = {queue.tip},
                                              .author = bot,
                                              .committer = bot,
                                              .message = "Test the tip alone\n"});
    ports_.repo.write([&](const Transaction& tx) {
      store::add_trial(tx.db, tx.repo, queue.branch,
                       new_trial(queue.branch, queue::Purpose::control, commit, {}, tx.now));
      compare_with(tx, commit);
    });
  }

  /// As for a candidate, up to two days of waiting for a runner do not count.
  [[nodiscard]] Instant start_of_tips_jobs(bool started) const {
    const auto asked = has_control() ? control_->started_at : trial_.failed_at;
    if (!started) return asked;
    const auto still_waiting = std::min<Instant>(ports_.repo.now(), asked + std::chrono::days(2));
    auto since = asked;
    for (const auto& check : stored_checks_of(ports_, yardstick_)) {
      const auto is_its_job = [&](const std::string& job) { return queue::is_counterpart(check, job); };
      const auto may_need_it = [&](const queue::ReadCheck& each) {
        return !check.workflow_path.empty() && each.check.workflow_path == check.workflow_path;
      };
      if (check.outcome == Outcome::pending && check.kind != CheckKind::workflow &&
          (std::ranges::any_of(trial_.failed_checks, is_its_job) || std::ranges::any_of(failures_, may_need_it))) {
        since = std::max(since, check.started_at == Instant{} ? still_waiting : check.started_at);
      }
    }
    return since;
  }

  [[nodiscard]] std::optional<Instant> wait_for_tip(bool started) const {
    const auto now = ports_.repo.now();
    const auto since = start_of_tips_jobs(started);
    auto until = queue::end_of_patience(trial_, since, started, ports_.repo.settings());
    if (now >= until) {
      fresh_ci(ports_.repo, ports_.ci, yardstick_);
      const auto found = fault();
      // Its webhooks were lost, and the next step sees what they would have told.
      if (found != (started ? Fault::pending : Fault::untested)) return std::nullopt;
      blame();
      return std::nullopt;
    }
    if (trial_.compared_with.empty()) ports_.repo.write([&](const Transaction& tx) { compare_with(tx, yardstick_); });
    const auto log_is_late = [](const queue::ReadCheck& each) { return failed(each.check) && !each.failures; };
    auto on_tip = read_checks_of(ports_, yardstick_, trial_.failed_checks);
    std::erase_if(on_tip,
                  [&](const queue::ReadCheck& each) { return !includes(trial_.failed_checks, each.check.name); });
    return std::ranges::any_of(on_tip, log_is_late) ? now + log_retry_delay : until;
  }

  const QueuePorts& ports_;
  const queue::Lineup& lineup_;
  const queue::Contender& candidate_;
  const queue::Trial& trial_;
  Sha yardstick_;
  std::vector<queue::Trial>::const_iterator control_;
  ReadChecks failures_;
};

}  // namespace

bool hold_batch_on_red_tip(const QueuePorts& ports, const queue::Lineup& lineup) {
  for (const auto& batch : lineup.candidates) {
    // A part of it that is under test may be what mends the tip.
    const auto is_part = [&](const queue::Contender& other) {
      return &other != &batch && std::ranges::binary_search(batch.members, other.last());
    };
    if (batch.trial.result != queue::Result::failed || batch.members.size() == 1 ||
        std::ranges::any_of(lineup.candidates, is_part)) {
      continue;
    }
    if (const TipComparison comparison(ports, lineup, batch); comparison.fault() == Fault::of_the_tip) {
      comparison.hold();
      return true;
    }
  }
  return false;
}

std::optional<Instant> settle_blame(const QueuePorts& ports, const queue::Lineup& lineup,
                                    const queue::Contender& candidate) {
  return TipComparison(ports, lineup, candidate).settle();
}

std::vector<queue::Entry> held_by_recovered_tip(const QueuePorts& ports, const queue::Lineup& lineup) {
  std::vector<queue::Entry> freed;
  std::map<Sha, std::vector<Check>> checks;
  for (const auto& entry : lineup.held) {
    const auto& hold = entry.hold.value();
    if (hold.red_commit.empty()) continue;
    if (!checks.contains(hold.red_commit)) checks[hold.red_commit] = stored_checks_of(ports, hold.red_commit);
    if (queue::has_recovered(hold.red_checks, checks[hold.red_commit])) freed.push_back(entry);
  }
  return freed;
}

}  // namespace mergebot::engine
