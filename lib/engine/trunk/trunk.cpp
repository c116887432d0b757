#include "engine/trunk/trunk.hpp"

#include <algorithm>

#include "core/diagnosis/unstable.hpp"
#include "engine/trunk/assessment.hpp"
#include "engine/trunk/own_rerun.hpp"
#include "engine/trunk/recording.hpp"
#include "engine/trunk/stable_branch.hpp"
#include "engine/trunk/tracking_issue.hpp"
#include "store/ci.hpp"
#include "store/trunk.hpp"
#include "store/trunk_actions.hpp"

namespace mergebot::engine {
namespace {

constexpr Duration shortest_trunk_retention = std::chrono::days(30);
constexpr Duration unused_ci_retention = std::chrono::days(7);
constexpr std::size_t unused_heads_at_once = 50;
constexpr Duration trunk_upkeep_interval = std::chrono::hours(1);

/// Diagnosis has to learn whether an issue's author may call a job unstable.
constexpr Duration time_to_read_an_issue = std::chrono::seconds(30);

constexpr int trunk_commits_to_watch = 10;
constexpr int trunk_looks_a_round = 3;
constexpr Duration longest_trunk_watch = std::chrono::days(1);

/// Prunes in small transactions, so that webhooks are not kept waiting, and tries again what was refused.
void keep_trunk_up(Context& context) {
  const auto before = context.now() - std::max(shortest_trunk_retention, context.settings().ci.flaky_window);
  const auto prune = [&](const Transaction& tx) {
    return store::prune_trunk(tx.db, tx.repo, before, recent_trunk_commits);
  };
  for (bool more = true; more;) more = context.write(prune);

  const auto heads = context.read(
      [&](store::Db& db) { return store::unused_ci_heads(db, context.repo.id, context.now() - unused_ci_retention); });
  for (std::size_t first = 0; first < heads.size(); first += unused_heads_at_once) {
    context.write([&](const Transaction& tx) {
      for (auto i = first; i < std::min(heads.size(), first + unused_heads_at_once); ++i) {
        store::forget_ci(tx.db, tx.repo, heads[i]);
      }
    });
  }
  context.finish([&](const Transaction& tx) {
    tx.schedule(assess_trunk_task);
    schedule_stable_branch(context, tx);
  });
}

const TaskKind trunk_upkeep_task{.name = "trunk_upkeep", .lane = "trunk_upkeep", .run = keep_trunk_up};

void trunk_heard(const Transaction& tx, const forge::Event& event) {
  const auto* news = std::get_if<forge::IssueChanged>(&event.what);
  if (news != nullptr && job_called_unstable({.title = news->issue.title})) {
    tx.schedule(assess_trunk_task, 0, {}, tx.now + time_to_read_an_issue);
  }
}

void trunk_ci_changed(const Transaction& tx, const Sha& head) {
  if (store::trunk_commit(tx.db, tx.repo, head)) tx.schedule(record_trunk_commit_task, 0, {{"sha", head}});
}

void trunk_branch_synced(const Context& context, const Transaction& tx, const std::string& branch, const Sha& tip) {
  if (branch != context.repo.remote.default_branch) return;
  store::set_trunk_tip(tx.db, tx.repo, tip);
  const auto newest = store::trunk_commits(tx.db, tx.repo, 1);
  if (newest.empty() || newest.front().sha != tip) tx.schedule(follow_trunk_task);
}

void trunk_landed(const Context& /*context*/, const Transaction& tx, const store::Landing& landing) {
  store::set_trunk_pull(tx.db, tx.repo, landing.commit, landing.pull.number);
}

void trunk_caught_up(const Context& context, const Transaction& tx) {
  // While a commit's webhooks keep coming there is no need to ask.
  const store::LookQuery query{.among_newest = trunk_commits_to_watch,
                               .most = trunk_looks_a_round,
                               .news_since = tx.now - longest_trunk_watch,
                               .quiet_since = tx.now - context.services.options.reconcile_interval,
                               .any_required = !context.settings().trunk.required.empty()};
  for (const auto& sha : store::take_commits_to_look_at(tx.db, tx.repo, query, tx.now)) {
    tx.schedule(look_at_trunk_commit_task, 0, {{"sha", sha}});
  }
  tx.schedule(trunk_upkeep_task, 0, {}, tx.now + trunk_upkeep_interval);
}

}  // namespace

Feature trunk_feature() {
  return {.tasks = {&follow_trunk_task, &record_trunk_commit_task, &rejudge_trunk_task, &look_at_trunk_commit_task,
                    &read_trunk_logs_task, &assess_trunk_task, &rerun_on_trunk_task, &track_red_trunk_task,
                    &advance_stable_branch_task, &trunk_upkeep_task},
          .heard = trunk_heard,
          .ci_changed = trunk_ci_changed,
          .branch_synced = trunk_branch_synced,
          .landed = trunk_landed,
          .caught_up = trunk_caught_up,
          .policy_changed = [](const Transaction& tx) {
            // A repository that has sent no webhook has no history, and no task can run for it.
            if (store::trunk_tip(tx.db, tx.repo)) tx.schedule(rejudge_trunk_task);
          }};
}

}  // namespace mergebot::engine
