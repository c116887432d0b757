#include "engine/features/trunk/trunk.hpp"

#include <algorithm>

#include "core/diagnosis/quarantine.hpp"
#include "core/diagnosis/unstable.hpp"
#include "engine/features/trunk/assessment.hpp"
#include "engine/features/trunk/own_rerun.hpp"
#include "engine/features/trunk/recording.hpp"
#include "engine/features/trunk/stable_branch.hpp"
#include "engine/features/trunk/tracking_issue.hpp"
#include "store/ci.hpp"
#include "store/trunk.hpp"
#include "store/trunk_actions.hpp"

namespace mergebot::engine {
namespace {

constexpr Duration shortest_trunk_retention = std::chrono::days(30);
constexpr Duration unused_ci_retention = std::chrono::days(7);
constexpr std::size_t unused_heads_at_once = 50;
constexpr Duration trunk_upkeep_interval = std::chrono::hours(1);

/// Diagnosis has to learn whether an issue's author may mark a job or a test.
constexpr Duration time_to_read_an_issue = std::chrono::seconds(30);

constexpr int trunk_commits_to_watch = 10;
constexpr int trunk_looks_a_round = 3;
constexpr Duration longest_trunk_watch = std::chrono::days(1);
/// A repository without CI on its default branch would otherwise be asked about it for a day.
constexpr Duration trunk_watch_at_rest = std::chrono::hours(1);

struct KeepTrunkUp {
  static constexpr Kind kind{.name = "trunk_upkeep", .lane = {"trunk_upkeep"}};
};

/// Prunes in small transactions, so that webhooks are not kept waiting, and tries again what was refused.
Step keep_trunk_up(const TrunkPorts& ports, const KeepTrunkUp& /*task*/, Run& run) {
  const auto before = ports.repo.now() - std::max(shortest_trunk_retention, ports.repo.settings().ci.flaky_window);
  const auto prune = [&](const Transaction& tx) {
    return store::prune_trunk(tx.db, tx.repo, before, recent_trunk_commits);
  };
  for (bool more = true; more;) more = ports.repo.write(prune);

  const auto heads = ports.repo.query(store::unused_ci_heads, ports.repo.now() - unused_ci_retention);
  for (std::size_t first = 0; first < heads.size(); first += unused_heads_at_once) {
    ports.repo.write([&](const Transaction& tx) {
      for (auto i = first; i < std::min(heads.size(), first + unused_heads_at_once); ++i) {
        store::forget_ci(tx.db, tx.repo, heads[i]);
      }
    });
  }
  return run.done([&](const Transaction& tx) {
    tx.schedule(AssessTrunk{});
    schedule_stable_branch(ports.repo.settings(), tx);
  });
}

}  // namespace

Duties<TrunkPorts> trunk_duties() {
  auto all = recording_duties();
  all.insert(all.end(),
             {{assess_trunk}, {rerun_on_trunk}, {track_red_trunk}, {advance_stable_branch}, {keep_trunk_up}});
  return all;
}

void tell_trunk(const Transaction& tx, const Heard& news) {
  const auto* change = std::get_if<forge::IssueChanged>(&news.event.what);
  if (change == nullptr) return;
  const Issue titled{.title = change->issue.title};
  if (job_called_unstable(titled) || test_called_disabled(titled)) {
    tx.schedule(AssessTrunk{}, tx.now + time_to_read_an_issue);
  }
}

void read_trunk_report(const Transaction& tx, const Sha& head, const std::string& check, const JobFailures& failures) {
  const auto commit = store::trunk_commit(tx.db, tx.repo, head);
  // The report of a re-run that passed may come before its status, and must not wipe out the failure before it.
  if (!commit || (failures.signatures.empty() && !failures.incomplete)) return;
  store::unread_trunk_log(tx.db, tx.repo, commit->position, check);
  tx.schedule(ReadTrunkLogs{head});
}

void tell_trunk(const Transaction& tx, const CiChanged& news) {
  if (store::trunk_commit(tx.db, tx.repo, news.head)) tx.schedule(RecordTrunkCommit{news.head});
}

void tell_trunk(const Transaction& tx, const BranchSynced& news) {
  if (news.branch != news.repo.remote.default_branch) return;
  store::set_trunk_tip(tx.db, tx.repo, news.tip);
  const auto newest = store::trunk_commits(tx.db, tx.repo, 1);
  if (newest.empty() || newest.front().sha != news.tip) tx.schedule(FollowTrunk{});
}

void tell_trunk(const Transaction& tx, const LandingConfirmed& news) {
  store::set_trunk_pull(tx.db, tx.repo, news.landing.commit, news.landing.pull.number);
}

void tell_trunk(const Transaction& tx, const CaughtUp& news) {
  // While a commit's webhooks keep coming there is no need to ask.
  const store::LookQuery query{.among_newest = trunk_commits_to_watch,
                               .most = trunk_looks_a_round,
                               .news_since = tx.now - longest_trunk_watch,
                               .unheard_since = tx.now - (news.at_rest ? trunk_watch_at_rest : longest_trunk_watch),
                               .quiet_since = tx.now - news.interval,
                               .any_required = !news.settings.trunk.required.empty()};
  for (const auto& sha : store::take_commits_to_look_at(tx.db, tx.repo, query, tx.now)) {
    tx.schedule(LookAtTrunkCommit{sha});
  }
  tx.schedule(KeepTrunkUp{}, tx.now + trunk_upkeep_interval);
}

void tell_trunk(const Transaction& tx, const PolicyChanged& /*news*/) {
  // A repository that has sent no webhook has no history, and no task can run for it.
  if (store::trunk_tip(tx.db, tx.repo)) tx.schedule(RejudgeTrunk{});
}

}  // namespace mergebot::engine
