#include "engine/facts/evidence.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "core/checks/check_names.hpp"
#include "core/diagnosis/shards.hpp"
#include "engine/facts/job_failures.hpp"
#include "engine/repo/picture.hpp"
#include "store/ci.hpp"
#include "store/job_readings.hpp"
#include "store/landings.hpp"
#include "store/merges.hpp"
#include "store/quarantines.hpp"
#include "store/trunk.hpp"

namespace mergebot::engine {
namespace {

/// Webhooks tell the rest, so this only matters if they are lost.
constexpr Duration life_of_an_unfinished_look = std::chrono::minutes(10);

bool has_looked_at(store::Db& db, const Repo& repo, const Sha& commit) {
  const auto look = store::merge_base_look(db, repo.id, commit);
  return look && (look->finished || repo.now() - look->time < life_of_an_unfinished_look);
}

/// A PR that has landed goes on showing why its failures were tolerated.
Sha merge_base_at_landing(const Repo& repo, git::Mirror& mirror, const Comparison& comparison) {
  if (comparison.own_landings.empty()) return "";
  const auto landing = repo.query(store::latest_landing, comparison.pulls.back());
  if (!landing || landing->pull.head != comparison.head || landing->former_tip.empty()) return "";
  return mirror.fetch({landing->former_tip, comparison.head})
             ? mirror.merge_base(landing->former_tip, comparison.head).value_or("")
             : "";
}

/// The reverted landings that the PR's commits say they bring back. The message is believed, as it only costs excuses.
std::vector<store::EarlierLanding> landings_brought_back(const Repo& repo, git::Mirror& mirror,
                                                         const Comparison& comparison) {
  constexpr int most_commits_read = 250;
  auto reverted = repo.query(store::landings_reverted_since, repo.now() - repo.settings().ci.flaky_window);
  if (reverted.empty() || comparison.merge_base.empty() || !mirror.fetch({comparison.merge_base, comparison.head}))
    return {};
  const auto messages = join(
      mapped(mirror.commits_between(comparison.merge_base, comparison.head, most_commits_read), &git::Commit::message),
      "\n");
  std::erase_if(reverted, [&](const store::EarlierLanding& landing) {
    return !contains(messages, landing.revert_commit) && !contains(messages, landing.commit);
  });
  return reverted;
}

class EvidenceReader {
 public:
  EvidenceReader(store::Db& db, const Repo& repo, const Comparison& comparison)
      : db_(db),
        repo_(repo),
        comparison_(comparison),
        now_(repo.now()),
        window_start_(now_ - repo.settings().ci.flaky_window) {}

  DiagnosisFacts read(const std::vector<Check>& checks) && {
    facts_ = {.unstable = unstable_marks(db_, repo_),
              .max_unrelated_failures = repo_.settings().merge.max_unrelated_failures,
              .now = now_,
              .head = comparison_.head,
              .may_rerun = !repo_.observing(),
              .merge_base = comparison_.merge_base};
    if (std::ranges::none_of(checks, failed)) return std::move(facts_);
    facts_.quarantined = store::quarantine_marks(db_, repo_.id, repo_.settings().ci);
    facts_.fixes = comparison_.fixes;
    for (const int merging : store::merges_with_head(db_, repo_.id, facts_.head)) {
      const auto options = store::merge_of(db_, repo_.id, merging).value().options;
      const int own = comparison_.pulls.empty() ? merging : comparison_.pulls.back();
      const auto ignored = (own == merging ? options : options_below(options, own)).ignored;
      facts_.ignored.insert(facts_.ignored.end(), ignored.begin(), ignored.end());
    }
    for (const auto& check : checks) {
      if (failed(check)) read_own_failure(check);
    }
    if (!comparable_jobs_.empty()) {
      read_trunk();
      if (!facts_.merge_base.empty()) read_merge_base();
    }
    return std::move(facts_);
  }

 private:
  [[nodiscard]] std::optional<JobFailures> known(const Sha& commit, const Check& check) const {
    return known_failures(db_, repo_.id, repo_.settings(), commit, check);
  }

  [[nodiscard]] bool comparable(const std::string& name) const {
    return comparable_jobs_.contains(without_trigger(without_matrix(name)));
  }

  void read_own_failure(const Check& check) {
    Reading reading;
    if (auto failures = known(facts_.head, check)) {
      reading.failures = std::move(*failures);
    } else if (const auto late = store::late_log(db_, repo_.id, facts_.head, check);
               late && late->tried_at != Instant{}) {
      reading = {.failures = {.line = late->line}, .late = true};
    } else {
      return;
    }
    if (reading.late || !reading.failures.signatures.empty())
      comparable_jobs_.insert(without_trigger(without_matrix(check.name)));
    if (reading.failures.runner_lost && facts_.runs.empty()) {
      facts_.runs = store::ci_report(db_, repo_.id, facts_.head).runs;
      facts_.reruns = store::reruns(db_, repo_.id, facts_.head);
    }
    facts_.readings[{check.kind, check.id}] = std::move(reading);
  }

  void read_trunk() {
    facts_.on_trunk = store::job_history(
        db_, repo_.id, [&](const std::string& name) { return comparable(name); }, window_start_);
    facts_.reverts = store::trunk_reverts(db_, repo_.id);
    for (auto& result : facts_.on_trunk) {
      if (!result.failures && is_red(result.check.outcome)) result.failures = known(result.commit, result.check);
    }
    for (const auto& landing : comparison_.own_landings) leave_out_commits_with(landing);
  }

  /// An end that the history does not show is taken to lie beyond it.
  void leave_out_commits_with(const store::EarlierLanding& landing) {
    const auto landed = store::trunk_commit(db_, repo_.id, landing.commit);
    const auto reverted = store::trunk_commit(db_, repo_.id, landing.revert_commit);
    if (!reverted && !landing.revert_commit.empty() && landing.reverted_at < window_start_) return;
    for (const auto& result : facts_.on_trunk) {
      if ((!landed || result.position >= landed->position) && (!reverted || result.position < reverted->position)) {
        facts_.held_own_change.insert(result.commit);
      }
    }
  }

  void read_merge_base() {
    const auto& commit = facts_.merge_base;
    if (comparison_.merge_base_held_own_change) facts_.held_own_change.insert(commit);
    facts_.merge_base_looked_at = has_looked_at(db_, repo_, commit);
    // Checks from outside Actions do not say whether they were run for the branch or for a PR.
    const bool shared_with_a_pull = store::is_head_of_a_pull(db_, repo_.id, commit);
    const auto report = own_runs(store::ci_report(db_, repo_.id, commit), comparison_.branch);
    for (auto& result : attempts_in(report, repo_.bot().login)) {
      if (!comparable(result.check.name) || (shared_with_a_pull && result.check.kind != CheckKind::job)) continue;
      result.commit = commit;
      if (is_red(result.check.outcome)) result.failures = known(commit, result.check);
      facts_.on_merge_base.push_back(std::move(result));
    }
  }

  store::Db& db_;
  const Repo& repo_;
  const Comparison& comparison_;
  Instant now_;
  Instant window_start_;
  std::set<std::string> comparable_jobs_;  // without their matrices
  DiagnosisFacts facts_;
};

}  // namespace

Comparison with_own_landings(const Repo& repo, git::Mirror& mirror, Comparison comparison) {
  repo.read([&](store::Db& db) {
    for (const int pull : comparison.pulls) {
      const auto landings = store::earlier_landings(db, repo.id, pull, comparison.head);
      comparison.own_landings.insert(comparison.own_landings.end(), landings.begin(), landings.end());
    }
  });
  if (comparison.merge_base.empty()) comparison.merge_base = merge_base_at_landing(repo, mirror, comparison);
  std::ranges::move(landings_brought_back(repo, mirror, comparison), std::back_inserter(comparison.own_landings));
  const auto in_merge_base = [&](const Sha& commit) {
    return !commit.empty() && !comparison.merge_base.empty() && mirror.is_ancestor(commit, comparison.merge_base);
  };
  comparison.merge_base_held_own_change = std::ranges::any_of(comparison.own_landings, [&](const auto& landing) {
    return in_merge_base(landing.commit) && !in_merge_base(landing.revert_commit);
  });
  return comparison;
}

std::vector<UnstableMark> unstable_marks(store::Db& db, const Repo& repo) {
  std::vector<UnstableMark> marks;
  for (const auto& job : repo.settings().ci.unstable) marks.push_back({job});
  for (auto& mark : store::unstable_issues(db, repo.id)) marks.push_back(std::move(mark));
  return marks;
}

DiagnosisNeeds classify_from_store(const Repo& repo, const Comparison& comparison, std::vector<Check>& checks) {
  return classify(checks, repo.read([&](store::Db& db) { return EvidenceReader(db, repo, comparison).read(checks); }));
}

void look_at_merge_base(const Repo& repo, forge::CiResults& ci, const Sha& commit) {
  const auto turn = repo.take_turn("merge base " + commit);
  if (repo.read([&](store::Db& db) { return has_looked_at(db, repo, commit); })) return;
  CiReport report;
  try {
    report = ci.ci(commit);
  } catch (const forge::Refused&) {
    report = {};  // what cannot be read is no evidence
  }
  const auto checks = fold_checks(report, repo.bot().login);
  const bool finished = !checks.empty() && std::ranges::count(checks, Outcome::pending, &Check::outcome) == 0;
  repo.write([&](const Transaction& tx) {
    record_ci(tx, commit, report);
    store::save_merge_base_look(tx.db, tx.repo, commit, {tx.now, finished});
  });
}

}  // namespace mergebot::engine
