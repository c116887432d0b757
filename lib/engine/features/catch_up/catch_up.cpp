#include "engine/features/catch_up/catch_up.hpp"

#include <algorithm>

#include "engine/features/catch_up/upkeep.hpp"
#include "engine/landing/base_branch.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/picture.hpp"
#include "engine/repo/remote.hpp"
#include "store/ci.hpp"
#include "store/merges.hpp"
#include "store/pulls.hpp"
#include "store/trunk_actions.hpp"

namespace mergebot::engine {
namespace {

/// GitHub's lists can show a write a little after a later one.
constexpr Duration catch_up_overlap = std::chrono::minutes(1);
/// For the whole service, so that its idle use of the allowance does not grow with the number of waiting merges.
constexpr int rechecks_a_round = 6;
constexpr int rounds_skipped_when_refused = 10;

/// Has a merge rechecked, unless there is no need.
struct LookIn {
  static constexpr Kind kind{.name = "look_in", .lane = pull_lane};
  int number = 0;
};

void schedule_next_round(const CatchUpPorts& ports, const Transaction& tx, int rounds = 1) {
  tx.schedule(CatchUp{}, tx.now + rounds * ports.interval);
}

/// With many merges each is seldom rechecked, but one list shows the workflows that have finished unheard.
std::vector<WorkflowRun> runs_worth_reading(const CatchUpPorts& ports) {
  const bool many = ports.repo.read([&](store::Db& db) {
    return store::active_merges_exceed(db, rechecks_a_round) && !store::active_merges(db, ports.repo.id).empty();
  });
  return many ? ports.ci.latest_finished_runs() : std::vector<WorkflowRun>();
}

/// Reading hundreds of changing jobs each round would be most of a PR's cost. While webhooks keep coming and the same
/// runs go on, a lost one delays nothing but the news of a failure.
bool ci_is_in_full_swing(const CatchUpPorts& ports, int pull) {
  constexpr int quiet_rounds = 5;
  const auto merge = merge_of(ports.repo, pull);
  if (!merge || merge->phase != Phase::waiting || ports.repo.observing()) return false;
  const Sha& head = merge->pulls.back().head;
  const auto since = ports.repo.now() - quiet_rounds * ports.interval;
  const auto heard = ports.repo.query(store::lively_runs, head, since);
  if (heard.empty()) return false;
  // A run changes with each of its jobs, so that list is charged for too, and can wait for a lull.
  const auto last_round = ports.repo.now() - ports.interval - std::chrono::seconds(1);
  if (!ports.repo.query(store::lively_runs, head, last_round).empty()) return true;
  std::vector<std::int64_t> running;
  for (const auto& run : ports.ci.runs_of(head)) {
    if (run.outcome == Outcome::pending) running.push_back(run.id);
  }
  return std::ranges::is_permutation(heard, running);
}

Step look_in_on_merge(const CatchUpPorts& ports, const LookIn& task, Run& run) {
  if (ci_is_in_full_swing(ports, task.number) && ports.issues.open_issues(std::string(freeze_label)).empty())
    return run.done();
  return run.done([&](const Transaction& tx) { tx.announce(JudgementWanted{.pull = task.number, .afresh = true}); });
}

void schedule_rechecks(const CatchUpPorts& ports, const Transaction& tx, const std::vector<WorkflowRun>& finished) {
  for (const auto& run : finished) {
    const auto waiting = store::merges_with_head(tx.db, tx.repo, run.head);
    if (waiting.empty() || !store::note_ci(tx.db, tx.repo, run)) continue;
    for (const int pull : waiting) tx.announce(JudgementWanted{.pull = pull, .afresh = true});
  }

  if (tx.now < ports.rechecks_due_at) return;
  ports.rechecks_due_at = tx.now + ports.interval;
  for (const auto& [repo, pull] : store::take_merges_to_recheck(tx.db, rechecks_a_round, tx.now)) {
    Transaction{tx.db, repo, tx.now, tx.listener}.schedule(LookIn{pull});
  }
}

void end_round(const CatchUpPorts& ports, const Transaction& tx, bool at_rest) {
  for (const auto& branch : store::branches_in_doubt(tx.db, tx.repo)) tx.schedule(SyncBranch{branch});
  tx.schedule(PruneInbox{}, tx.now + std::chrono::days(1));
  tx.announce(CaughtUp{ports.repo, ports.repo.settings(), ports.interval, at_rest});
  schedule_next_round(ports, tx);
}

/// The repository counts as caught up to the newest thing that is found, or else to `at_least`.
Step read_what_changed(const CatchUpPorts& ports, Run& run, Instant since, Instant at_least) {
  const auto started_at = ports.repo.now();
  const auto oldest_command = std::max(ports.repo.first_seen_at, started_at - remark_retention);
  auto repository = ports.refs.repository();
  const auto comments = ports.issues.comments_updated_since(since);
  const auto pulls = ports.pulls.pulls_updated_since(since);
  std::map<int, std::vector<Review>> reviews;
  for (const auto& pull : pulls) reviews[pull.number] = ports.pulls.reviews(pull.number);
  const auto finished_runs = runs_worth_reading(ports);

  return run.done([&](const Transaction& tx) {
    // It may have become private while it was being read.
    if (!ports.repo.remote.is_private) repository.is_private |= store::repo(tx.db, tx.repo).remote.is_private;
    store::note_repo(tx.db, repository, tx.now);
    // Commands are recorded in the order in which they were written, so that a `cancel` follows its `merge`.
    std::multimap<Instant, std::function<void()>> remarks;
    Instant newest = at_least;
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

    schedule_rechecks(ports, tx, finished_runs);
    tx.schedule(SyncBranch{repository.default_branch});
    end_round(ports, tx, false);
  });
}

Step catch_up(const CatchUpPorts& ports, const CatchUp& /*task*/, Run& run) {
  const auto& repo = ports.repo;
  const auto since = std::max(repo.first_seen_at, repo.caught_up_to - catch_up_overlap);
  // A pulse may be minutes old, and a `cancel` that was missed cannot wait for the next.
  const auto pulse = repo.query(store::active_merges).empty() ? ports.pulses.of(repo) : std::nullopt;
  if (!pulse) return read_what_changed(ports, run, since, {});
  const bool is_first_round = repo.caught_up_to <= repo.first_seen_at;
  if (is_first_round || !shows_rest(*pulse, repo.remote, repo.query(store::trunk_tip).value_or(""), since)) {
    // So that it comes to rest once the overlap has passed, even if the change was of a kind that no list shows.
    const auto settled = std::max(pulse->last_change + catch_up_overlap, repo.first_seen_at);
    return read_what_changed(ports, run, since, settled + std::chrono::seconds(1));
  }
  ports.policies.follow_owner(repo, forge::Urgency::normal);
  return run.done([&](const Transaction& tx) { end_round(ports, tx, true); }, store::Durability::deferred);
}

/// The bot may have been uninstalled, and may be installed again. Until then it cannot know who may see the repository.
Step skip_round(const CatchUpPorts& ports, const CatchUp& /*task*/, Run& run, const std::string& /*error*/) {
  return run.done([&](const Transaction& tx) {
    auto remote = store::repo(tx.db, tx.repo).remote;
    remote.is_private = true;
    if (!remote.name.empty()) store::note_repo(tx.db, remote, tx.now);
    schedule_next_round(ports, tx, rounds_skipped_when_refused);
  });
}

Step find_open_pulls(const CatchUpPorts& ports, const FindOpenPulls& /*task*/, Run& run) {
  const auto pulls = ports.pulls.open_pulls({});
  return run.done([&](const Transaction& tx) {
    for (const auto& pull : pulls) {
      // Old ones are no news: labelling them all now would notify everybody.
      pull.updated_at < ports.repo.first_seen_at ? static_cast<void>(store::note_pull(tx.db, tx.repo, pull))
                                                 : record_pull(tx, pull);
    }
  });
}

Step sync_branch(const CatchUpPorts& ports, const SyncBranch& task, Run& run) {
  const auto& repo = ports.repo;
  settle_doubts(ports.landing, task.branch);
  const auto tip = fetch_tip(ports.refs, ports.mirror, task.branch);
  if (!tip) return run.done();
  if (task.branch == repo.remote.default_branch) {
    ports.policies.follow_files(repo, ports.mirror, *tip);
    ports.policies.follow_owner(repo, forge::Urgency::normal);
  }
  const auto policy = ports.policies.stored(repo);
  return run.done([&](const Transaction& tx) { tx.announce(BranchSynced{repo, policy->settings, task.branch, *tip}); });
}

}  // namespace

Duties<CatchUpPorts> catch_up_duties() {
  return {{catch_up, {.give_up = skip_round}},
          {look_in_on_merge, {.give_up = give_up_merge}},
          {find_open_pulls},
          {sync_branch}};
}

}  // namespace mergebot::engine
