#include "engine/features/trunk/assessment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/diagnosis/flakiness.hpp"
#include "core/diagnosis/shards.hpp"
#include "core/diagnosis/unstable.hpp"
#include "core/trunk/wording.hpp"
#include "engine/features/trunk/own_rerun.hpp"
#include "engine/features/trunk/recording.hpp"
#include "engine/repo/outbox.hpp"
#include "store/diagnosis.hpp"
#include "store/landings.hpp"
#include "store/quarantines.hpp"
#include "store/trunk.hpp"
#include "store/trunk_actions.hpp"
#include "store/trunk_breakages.hpp"

namespace mergebot::engine {
namespace {

constexpr std::size_t most_pull_lookups = 10;

int pull_merged_as(const TrunkPorts& ports, const Sha& sha) {
  try {
    auto pulls = ports.pulls.pulls_of_commit(sha);
    std::erase_if(pulls,
                  [&](const Pull& pull) { return !pull.merged || pull.base != ports.repo.remote.default_branch; });
    const auto exact = std::ranges::find(pulls, sha, &Pull::merge_commit);
    if (exact != pulls.end()) return exact->number;
    return pulls.size() == 1 ? pulls.front().number : 0;  // a rebase leaves several commits
  } catch (const forge::Refused&) {
    return 0;
  }
}

/// The forge is asked once about each commit that may have broken or has fixed a job and that the bot did not land.
void find_pulls_of_breakages(const TrunkPorts& ports) {
  std::set<Sha> unknown;
  const auto want = [&](const TrunkCommit& commit) {
    if (commit.pull == 0 && !commit.asked_for_pull && unknown.size() < most_pull_lookups) unknown.insert(commit.sha);
  };
  for (const auto& breakage : ports.repo.query(store::breakages)) {
    want(breakage.first_bad);
    if (!breakage.fixed_by) std::ranges::for_each(breakage.suspect_commits, want);
    if (breakage.fixed_by) want(*breakage.fixed_by);
  }
  for (const auto& sha : unknown) {
    const int pull = pull_merged_as(ports, sha);
    ports.repo.write([&](const Transaction& tx) { store::set_trunk_pull(tx.db, tx.repo, sha, pull); });
  }
  if (unknown.size() == most_pull_lookups) ports.repo.write([](const Transaction& tx) { tx.schedule(AssessTrunk{}); });
}

struct TrunkPlan {
  std::vector<Breakage> red;
  std::map<Sha, std::vector<Breakage>> suggestions;
  std::vector<Breakage> reruns;
  std::vector<Breakage> reverts;
};

bool is_still_landed(store::Db& db, store::RepoId repo, const TrunkCommit& commit) {
  const auto landing = store::latest_landing(db, repo, commit.pull);
  return !landing || (landing->commit == commit.sha && landing->revert_commit.empty());
}

bool is_known_flake(store::Db& db, const TrunkPorts& ports, const Breakage& breakage) {
  const auto family = without_shard(breakage.job());
  const auto history = store::job_history(
      db, ports.repo.id, [&](const std::string& name) { return without_shard(name) == family; },
      ports.repo.now() - ports.repo.settings().ci.flaky_window);
  return flaky_evidence(breakage.failures, history, store::trunk_reverts(db, ports.repo.id)).has_value();
}

RevertStep revert_step_for(store::Db& db, const TrunkPorts& ports, const Breakage& breakage) {
  const auto repo = ports.repo.id;
  const auto& settings = ports.repo.settings();
  if (!settings.trunk.auto_revert || settings.mode != BotMode::active || !ports.control.can_rerun() ||
      store::has_taken(db, repo, breakage.first_bad.sha, store::Measure::revert)) {
    return RevertStep::nothing;
  }
  return next_revert_step(breakage, store::trunk_results(db, repo, breakage.first_bad.position),
                          store::own_rerun(db, repo, breakage.first.check.run_id), settings.trunk);
}

TrunkPlan plan_for_trunk(const TrunkPorts& ports) {
  return ports.repo.read([&](store::Db& db) {
    const auto repo = ports.repo.id;
    TrunkPlan plan{counting_breakages(db, repo, store::breakages(db, repo), ports.repo.settings(), ports.repo.now())};
    for (const auto& breakage : plan.red) {
      const auto& culprit = breakage.first_bad;
      if (!points_at_pull(breakage, ports.repo.now(), ports.repo.settings().ci.flaky_window)) continue;
      if (!is_still_landed(db, repo, culprit)) continue;
      const bool suggest = !store::has_taken(db, repo, culprit.sha, store::Measure::suggestion);
      const auto step = revert_step_for(db, ports, breakage);
      if ((!suggest && step == RevertStep::nothing) || is_known_flake(db, ports, breakage)) continue;
      if (suggest) plan.suggestions[culprit.sha].push_back(breakage);
      if (step == RevertStep::rerun) plan.reruns.push_back(breakage);
      if (step == RevertStep::revert) plan.reverts.push_back(breakage);
    }
    return plan;
  });
}

/// A revert must not rest on a webhook that never came, so the culprit, its parent and the newest commits are read
/// anew.
void refresh_before_reverting(const TrunkPorts& ports, const std::vector<Breakage>& reverts) {
  constexpr int newest_to_refresh = 5;
  std::set<Sha> commits;
  for (const auto& breakage : reverts) commits.insert({breakage.first_bad.sha, breakage.last_good.value().sha});
  for (const auto& commit : ports.repo.query(store::trunk_commits, newest_to_refresh)) {
    if (commit.position > reverts.front().first_bad.position) commits.insert(commit.sha);
  }
  for (const auto& sha : commits) {
    read_trunk_ci(ports, sha);
    record_trunk_commit(ports, sha);
  }
}

/// Once for each change. The word on red waits for a log, which tells whether its tests are quarantined.
void raise_trunk_notice(const Transaction& tx, const std::string& branch, const std::vector<Breakage>& red) {
  const auto is_read = [](const Breakage& breakage) { return breakage.first.failures.has_value(); };
  if (!red.empty() && std::ranges::none_of(red, is_read)) return;
  if (!store::note_trunk_is_red(tx.db, tx.repo, !red.empty())) return;
  emit(tx, 0,
       {red.empty() ? Audit{.action = "trunk_green", .detail = fmt::format("{} is green again.", one_line(branch))}
                    : Audit{.action = "trunk_red", .detail = red_trunk_notice(branch, red)}});
}

void carry_out_trunk_plan(const TrunkPorts& ports, const Transaction& tx, const TrunkPlan& plan) {
  raise_trunk_notice(tx, ports.repo.remote.default_branch, plan.red);
  for (const auto& [sha, broken] : plan.suggestions) {
    if (!store::take(tx.db, tx.repo, sha, store::Measure::suggestion, tx.now)) continue;
    emit(tx, broken.front().first_bad.pull,
         {PostComment{revert_suggestion(ports.repo.remote.default_branch, broken, ports.repo.handle())}});
  }
  for (const auto& breakage : plan.reruns) want_own_rerun(tx, breakage);
  for (const auto& breakage : plan.reverts) {
    if (!store::take(tx.db, tx.repo, breakage.first_bad.sha, store::Measure::revert, tx.now)) continue;
    tx.announce(RevertWanted{
        {breakage.first_bad.pull, "", automatic_revert_reason(breakage), "autorevert", breakage.first.check.url},
        breakage.first_bad.sha});
  }
  const bool has_issue = !store::trunk_issue(tx.db, tx.repo).marker.empty();
  if (has_issue || (!plan.red.empty() && ports.repo.settings().trunk.report_issue)) tx.schedule(TrackRedTrunk{});
}

}  // namespace

Step assess_trunk(const TrunkPorts& ports, const AssessTrunk& /*task*/, Run& run) {
  find_pulls_of_breakages(ports);
  if (ports.repo.observing()) return run.done();
  auto plan = plan_for_trunk(ports);
  if (!plan.reverts.empty()) {
    refresh_before_reverting(ports, plan.reverts);
    plan = plan_for_trunk(ports);
  }
  return run.done([&](const Transaction& tx) { carry_out_trunk_plan(ports, tx, plan); });
}

std::vector<Breakage> counting_breakages(store::Db& db, store::RepoId repo, std::vector<Breakage> all,
                                         const Settings& settings, Instant now) {
  const auto tip = store::trunk_commits(db, repo, 1);
  auto unstable = store::unstable_issues(db, repo);
  for (const auto& job : settings.ci.unstable) unstable.push_back({job});
  const auto quarantined = store::quarantine_marks(db, repo, settings.ci);
  std::erase_if(all, [&](const Breakage& breakage) {
    return !is_unfixed(breakage, tip.at(0).position, now, settings.ci.flaky_window) ||
           !makes_trunk_red(breakage.job(), settings.trunk) ||
           unstable_mark_of(breakage.first.check, unstable) != nullptr || breakage.is_quarantined(quarantined);
  });
  return all;
}

}  // namespace mergebot::engine
