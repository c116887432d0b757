#include "core/diagnosis/classes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <tuple>
#include <utility>

#include "base/markdown.hpp"
#include "core/checks/check_names.hpp"
#include "core/diagnosis/flakiness.hpp"
#include "core/diagnosis/shards.hpp"

namespace mergebot {
namespace {

constexpr std::size_t most_flakes_shown = 4;

struct ClassFinding {
  FailureClass failure_class = FailureClass::new_failure;
  std::string evidence;
  std::string line;  // to show in place of the log's own
};

ClassFinding not_excused(std::string why) { return {FailureClass::new_failure, std::move(why)}; }
ClassFinding not_yet_known(std::string why) { return {FailureClass::undiagnosed, std::move(why)}; }

/// Why nothing on another commit could show these failures to be unrelated.
std::optional<std::string> why_beyond_excuse(const Check& check, const JobFailures& failures) {
  if (check.outcome != Outcome::failure && check.outcome != Outcome::timed_out) {
    return "It did not run to its end, so what else would have failed is unknown.";
  }
  if (failures.log_missing) return "Its log is missing, so it cannot be compared with other commits.";
  if (failures.incomplete) return "Its log does not name all that failed, so it cannot be compared with other commits.";
  if (failures.signatures.empty()) return "It names no specific failure that could be compared with other commits.";
  return std::nullopt;
}

std::string flakes_in_words(const std::vector<Flake>& flakes) {
  Strings parts;
  for (const auto& flake : flakes) {
    if (parts.size() == most_flakes_shown) break;
    parts.push_back(
        flake.failed_on == flake.passed_on
            ? fmt::format("failed on {} and passed when run again", short_sha(flake.failed_on))
            : fmt::format("failed on {} and passed on {}", short_sha(flake.failed_on), short_sha(flake.passed_on)));
  }
  return fmt::format("The same comes and goes on the default branch: it {}.", join(parts, "; "));
}

std::optional<ClassFinding> judge_by_quarantine(const Check& check, const JobFailures& failures,
                                                const DiagnosisFacts& facts) {
  if (const auto* mark = mark_said_fixed(failures, facts.quarantined, facts.fixes)) {
    return not_excused(
        fmt::format("This PR says that it fixes #{}, so {} must pass.", mark->issue, markdown::code(mark->test)));
  }
  const auto marks = marks_covering(failures, facts.quarantined);
  if (marks.empty() || check.outcome != Outcome::failure) return std::nullopt;
  Strings parts;
  for (const auto& mark : marks) {
    if (parts.size() == most_flakes_shown) break;
    const auto by = mark.issue == 0 ? "`ci.quarantined_tests`" : fmt::format("#{}", mark.issue);
    parts.push_back(fmt::format("{} by {}", markdown::code(mark.test), by));
  }
  return ClassFinding{FailureClass::quarantined,
                      fmt::format("Every test that failed is quarantined: {}{}.", join(parts, ", "),
                                  marks.size() > parts.size() ? ", and more" : "")};
}

class Classifier {
 public:
  explicit Classifier(const DiagnosisFacts& facts) : facts_(facts) {}

  DiagnosisNeeds run(std::vector<Check>& checks) && {
    std::vector<Check*> failures;
    for (auto& check : checks) {
      check.failure_class.reset();
      check.failure_line.clear();
      check.evidence.clear();
      if (!passed(check)) mark_if_unstable(check);
      if (failed(check) && check.kind != CheckKind::workflow) failures.push_back(&check);
    }
    choose_own_logs(failures);
    const bool own_logs_unread =
        std::ranges::any_of(needs_.logs, [&](const LogRequest& log) { return reading_of(log.check) == nullptr; });
    for (auto* check : failures) {
      if (const auto* reading = reading_of(*check)) check->failure_line = reading->failures.line;
      if (check->failure_class == FailureClass::unstable) continue;
      auto finding = judge(*check);
      check->failure_class = finding.failure_class;
      check->evidence = std::move(finding.evidence);
      if (!finding.line.empty()) check->failure_line = std::move(finding.line);
    }
    // One re-run takes in every lost job of its run, so they must all be known first.
    if (own_logs_unread) needs_.reruns.clear();
    return std::move(needs_);
  }

 private:
  void mark_if_unstable(Check& check) const {
    const auto* mark = unstable_mark_of(check, facts_.unstable);
    if (mark == nullptr) return;
    check.failure_class = FailureClass::unstable;
    check.evidence = mark->issue == 0 ? "It is in `ci.unstable`." : fmt::format("#{} marks it unstable.", mark->issue);
  }

  [[nodiscard]] const Reading* reading_of(const Check& check) const {
    const auto found = facts_.readings.find({check.kind, check.id});
    return found == facts_.readings.end() ? nullptr : &found->second;
  }

  void want_log(const Sha& commit, const Check& check) {
    if (wanted_.emplace(commit, check.id).second) needs_.logs.push_back({commit, check});
  }

  /// Once one failure more than may be tolerated has been read, the others cannot change the verdict.
  void choose_own_logs(std::vector<Check*> failures) {
    const auto counts = [&](const Check* check) {
      return check->failure_class != FailureClass::unstable && !includes(facts_.ignored, check->name);
    };
    std::ranges::sort(failures, {}, [&](const Check* check) {
      return std::tuple(reading_of(*check) == nullptr, !counts(check), check->outcome == Outcome::cancelled,
                        check->finished_at, check->id);
    });
    int needed = facts_.max_unrelated_failures + 1;
    int spare = spare_logs;
    for (const auto* check : failures) {
      const bool affordable = (counts(check) && needed > 0 ? needed-- : spare--) > 0;
      const auto* reading = reading_of(*check);
      if (reading == nullptr ? affordable : reading->late) want_log(facts_.head, *check);
    }
  }

  ClassFinding judge(const Check& check) {
    const auto* reading = reading_of(check);
    if (reading == nullptr) {
      return wanted_.contains({facts_.head, check.id})
                 ? not_yet_known("Its log is being read.")
                 : not_excused("Its log was not read, since so many checks have failed.");
    }
    if (reading->failures.runner_lost && check.kind == CheckKind::job) return judge_lost_runner(check);
    if (reading->late) return judge_without_log(check);
    if (auto why = why_beyond_excuse(check, reading->failures)) return not_excused(std::move(*why));
    if (auto finding = judge_by_quarantine(check, reading->failures, facts_)) return std::move(*finding);
    return compare(check, reading->failures.signatures);
  }

  ClassFinding judge_lost_runner(const Check& check) {
    const auto run = std::ranges::find(facts_.runs, check.run_id, &WorkflowRun::id);
    if (!facts_.may_rerun || run == facts_.runs.end()) return not_excused("It lost its runner.");
    const Rerun* under_way = nullptr;
    for (const auto& rerun : facts_.reruns) {
      if (rerun.run != run->id) continue;
      if (rerun.attempt == run->attempt) {
        under_way = &rerun;
      } else if (includes(rerun.lost_jobs, check.name)) {
        return not_excused("It lost its runner again, and is run again only once.");
      }
    }
    if (under_way != nullptr) {
      const bool overdue =
          under_way->state == Rerun::State::started && facts_.now - under_way->time >= patience_with_a_rerun;
      if (overdue || under_way->state == Rerun::State::refused) {
        return not_excused("It lost its runner, and could not be run again.");
      }
    } else if (run->outcome != Outcome::pending) {
      auto asked = std::ranges::find(needs_.reruns, run->id, &Rerun::run);
      if (asked == needs_.reruns.end()) {
        asked = needs_.reruns.insert(asked, {.run = run->id, .attempt = run->attempt, .time = facts_.now});
      }
      asked->lost_jobs.push_back(check.name);
    }
    return not_yet_known("It lost its runner, and is run again once its workflow has finished.");
  }

  /// A log is only worth waiting for if the job has failed elsewhere too, or a test is quarantined.
  ClassFinding judge_without_log(const Check& check) {
    const auto red = [](const TrunkResult& result) { return is_red(result.check.outcome); };
    if (want_merge_base() || !facts_.quarantined.empty() ||
        std::ranges::any_of(same_job(check, facts_.on_merge_base), red) ||
        std::ranges::any_of(same_job(check, facts_.on_trunk), red)) {
      return not_yet_known("Its log is not there yet.");
    }
    return not_excused("This job has not failed on the merge base, nor lately on the default branch.");
  }

  bool want_merge_base() {
    if (!facts_.merge_base_looked_at && !facts_.held_own_change.contains(facts_.merge_base)) needs_.merge_base = true;
    return needs_.merge_base;
  }

  [[nodiscard]] JobHistory same_job(const Check& check, const JobHistory& results) const {
    const auto name = without_trigger(check.name);
    const auto job = without_matrix(name);
    const auto shards = without_shard(name);
    JobHistory same;
    for (const auto& result : results) {
      const auto& other = result.check;
      const auto other_name = without_trigger(other.name);
      if (other.kind != check.kind || other.app != check.app || other.workflow_path != check.workflow_path ||
          without_matrix(other_name) != job || facts_.held_own_change.contains(result.commit) ||
          without_shard(other_name) != shards) {
        continue;
      }
      auto& kept = same.emplace_back(result);
      // A job that timed out here has tests that never ran, unlike one that merely failed there.
      if (check.outcome == Outcome::timed_out && other.outcome != Outcome::timed_out) kept.failures = JobFailures{};
    }
    return same;
  }

  /// True if one of `results` is unread and affordable. Those that were read already use up the allowance too.
  bool want_logs_of(const JobHistory& results, const Check& check, std::set<std::int64_t>& allowed) {
    bool wanted = false;
    for (const auto& result : std::views::reverse(results)) {
      if (!is_red(result.check.outcome)) continue;
      const bool counterpart = result.commit == facts_.merge_base && result.latest && result.check.name == check.name;
      if (!counterpart && std::cmp_less(allowed.size(), spare_logs)) allowed.insert(result.check.id);
      if (result.failures || (!counterpart && !allowed.contains(result.check.id))) continue;
      want_log(result.commit, result.check);
      wanted = true;
    }
    return wanted;
  }

  /// Takes from `signatures` those that the merge base has too, and gives a result that has one.
  static const TrunkResult* take_shared(Strings& signatures, const JobHistory& on_base) {
    const TrunkResult* witness = nullptr;
    for (const auto& result : on_base) {
      const auto passed_later = [&](const TrunkResult& later) {
        return later.latest && later.check.name == result.check.name && passed(later.check);
      };
      if (!is_red(result.check.outcome) || !result.failures || std::ranges::any_of(on_base, passed_later)) continue;
      const auto shared = [&](const std::string& each) { return includes(result.failures->signatures, each); };
      if (std::erase_if(signatures, shared) > 0) witness = &result;
    }
    return witness;
  }

  ClassFinding compare(const Check& check, const Strings& signatures) {
    const auto on_base = same_job(check, facts_.on_merge_base);
    auto own = signatures;
    const auto* witness = take_shared(own, on_base);
    if (own.empty()) {
      return {
          FailureClass::broken_trunk,
          fmt::format("The merge base, {}, has every failure that this job has: see {}.", short_sha(facts_.merge_base),
                      markdown::link(markdown::code(witness->check.name), witness->check.url))};
    }
    const bool base_unread = want_logs_of(on_base, check, allowed_on_base_) || want_merge_base();
    const auto on_trunk = same_job(check, facts_.on_trunk);
    if (const auto flakes = flaky_evidence(signatures, on_trunk, facts_.reverts))
      return {FailureClass::flaky, flakes_in_words(*flakes)};
    if (base_unread || want_logs_of(on_trunk, check, allowed_on_trunk_)) {
      return not_yet_known("It is being compared with other commits.");
    }
    if (witness == nullptr) return not_excused(merge_base_in_words(on_base));
    // The log's line may be about a failure that the merge base has too, which would mislead.
    const bool shown =
        std::ranges::any_of(own, [&](const std::string& each) { return contains(check.failure_line, each); });
    return {FailureClass::new_failure,
            fmt::format("The merge base has some of its failures, but not {}.", markdown::code_list(own, 3)),
            shown ? "" : own.front()};
  }

  [[nodiscard]] std::string merge_base_in_words(const JobHistory& on_base) const {
    const auto any = [&](auto test) {
      return std::ranges::any_of(on_base, [&](const TrunkResult& each) { return each.latest && test(each.check); });
    };
    if (facts_.held_own_change.contains(facts_.merge_base)) {
      return "The merge base holds this PR's own earlier change, so it is no evidence.";
    }
    if (any([](const Check& each) { return each.outcome == Outcome::pending; })) {
      return "This job is still running on the merge base.";
    }
    if (any(failed)) return "This job fails on the merge base too, but was not seen to fail in this way.";
    if (any([](const Check& each) { return each.outcome == Outcome::success; })) {
      return "This job passed on the merge base.";
    }
    return "This job did not run on the merge base.";
  }

  const DiagnosisFacts& facts_;
  DiagnosisNeeds needs_;
  std::set<std::pair<Sha, std::int64_t>> wanted_;
  std::set<std::int64_t> allowed_on_base_;
  std::set<std::int64_t> allowed_on_trunk_;
};

}  // namespace

DiagnosisNeeds classify(std::vector<Check>& checks, const DiagnosisFacts& facts) {
  return Classifier(facts).run(checks);
}

}  // namespace mergebot
