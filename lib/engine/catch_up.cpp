#include "engine/catch_up.hpp"

#include <algorithm>

#include "engine/branches.hpp"
#include "engine/features.hpp"
#include "engine/merging.hpp"
#include "engine/record.hpp"
#include "engine/upkeep/upkeep.hpp"
#include "store/ci.hpp"
#include "store/merges.hpp"

namespace mergebot::engine {
namespace {

/// GitHub's lists can show a write a little after a later one.
constexpr Duration catch_up_overlap = std::chrono::minutes(1);
/// For the whole service, so that its idle use of the allowance does not grow with the number of waiting merges.
constexpr int rechecks_a_round = 6;
constexpr int rounds_skipped_when_refused = 10;

void schedule_next_round(const Context& context, const Transaction& tx, int rounds = 1) {
  tx.schedule(catch_up_task, 0, {}, tx.now + rounds * context.services.options.reconcile_interval);
}

/// With many merges each is seldom rechecked, but one list shows the workflows that have finished unheard.
std::vector<WorkflowRun> runs_worth_reading(const Context& context) {
  const bool many = context.read([&](store::Db& db) {
    return store::count_active_merges(db) > rechecks_a_round && !store::active_merges(db, context.repo.id).empty();
  });
  return many ? context.project().latest_finished_runs() : std::vector<WorkflowRun>();
}

/// Reading hundreds of changing jobs each round would be most of a PR's cost. While webhooks keep coming and the same
/// runs go on, a lost one delays nothing but the news of a failure.
bool ci_is_in_full_swing(const Context& context) {
  constexpr int quiet_rounds = 5;
  const auto merge = merge_of(context, context.task.number);
  if (!merge || merge->phase != Phase::waiting || context.observing()) return false;
  const Sha& head = merge->pulls.back().head;
  const auto since = context.now() - quiet_rounds * context.services.options.reconcile_interval;
  const auto heard = context.read([&](store::Db& db) { return store::lively_runs(db, context.repo.id, head, since); });
  if (heard.empty()) return false;
  std::vector<std::int64_t> running;
  for (const auto& run : context.project().runs_of(head)) {
    if (run.outcome == Outcome::pending) running.push_back(run.id);
  }
  return std::ranges::is_permutation(heard, running);
}

void look_in_on_merge(Context& context) {
  if (ci_is_in_full_swing(context) && context.project().open_issues(std::string(freeze_label)).empty()) return;
  context.finish([&](const Transaction& tx) { tx.schedule(recheck_task, context.task.number); });
}

void schedule_rechecks(const Context& context, const Transaction& tx, const std::vector<WorkflowRun>& finished) {
  for (const auto& run : finished) {
    const auto waiting = store::merges_with_head(tx.db, tx.repo, run.head);
    if (waiting.empty() || !store::note_ci(tx.db, tx.repo, run)) continue;
    for (const int pull : waiting) tx.schedule(recheck_task, pull);
  }
  auto& services = context.services;
  if (tx.now < services.rechecks_due_at) return;
  services.rechecks_due_at = tx.now + services.options.reconcile_interval;
  for (const auto& [repo, pull] : store::take_merges_to_recheck(tx.db, rechecks_a_round, tx.now)) {
    Transaction{tx.db, repo, tx.now}.schedule(look_in_task, pull);
  }
}

void catch_up(Context& context) {
  auto& project = context.project();
  const auto started_at = context.now();
  const auto oldest_command = std::max(context.repo.first_seen_at, started_at - remark_retention);
  const auto since = std::max(context.repo.first_seen_at, context.repo.caught_up_to - catch_up_overlap);
  auto repository = project.repository();
  const auto comments = project.comments_updated_since(since);
  const auto pulls = project.pulls_updated_since(since);
  std::map<int, std::vector<Review>> reviews;
  for (const auto& pull : pulls) reviews[pull.number] = project.reviews(pull.number);
  const auto finished_runs = runs_worth_reading(context);

  context.finish([&](const Transaction& tx) {
    // It may have become private while it was being read.
    if (!context.repo.remote.is_private) repository.is_private |= store::repo(tx.db, tx.repo).remote.is_private;
    store::note_repo(tx.db, repository, tx.now);
    // Commands are recorded in the order in which they were written, so that a `cancel` follows its `merge`.
    std::multimap<Instant, std::function<void()>> remarks;
    Instant newest;
    for (const auto& comment : comments) {
      remarks.emplace(comment.created_at, [&] { record_comment(tx, comment); });
      newest = std::max(newest, comment.updated_at);
    }
    for (const auto& pull : pulls) {
      record_pull(tx, pull);
      for (const auto& review : reviews[pull.number]) {
        remarks.emplace(review.submitted_at, [&] { record_review(tx, pull.number, review); });
      }
      newest = std::max(newest, pull.updated_at);
    }
    std::for_each(remarks.lower_bound(oldest_command), remarks.end(), [](const auto& remark) { remark.second(); });
    // What was written while the lists were being read may be in one and not yet in the other.
    store::set_caught_up_to(tx.db, tx.repo, std::min(newest, started_at));

    schedule_rechecks(context, tx, finished_runs);
    auto branches = store::branches_in_doubt(tx.db, tx.repo);
    branches.push_back(repository.default_branch);
    for (const auto& branch : branches) tx.schedule(sync_branch_task, 0, {{"branch", branch}});
    tell_features(&Feature::caught_up, context, tx);
    schedule_next_round(context, tx);
  });
}

/// The bot may have been uninstalled, and may be installed again. Until then it cannot know who may see the repository.
void skip_round(Context& context, const std::string& /*error*/) {
  context.finish([&](const Transaction& tx) {
    auto remote = store::repo(tx.db, tx.repo).remote;
    remote.is_private = true;
    if (!remote.name.empty()) store::note_repo(tx.db, remote, tx.now);
    schedule_next_round(context, tx, rounds_skipped_when_refused);
  });
}

}  // namespace

const TaskKind catch_up_task{.name = "catch_up", .lane = "catch_up", .run = catch_up, .give_up = skip_round};
const TaskKind look_in_task{.name = "look_in", .lane = pull_lane, .run = look_in_on_merge, .give_up = give_up_merge};

}  // namespace mergebot::engine
