#include "engine/features/catch_up/restore.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "core/merge/commit_message.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/outbox.hpp"
#include "engine/repo/remote.hpp"
#include "store/audit.hpp"
#include "store/backup.hpp"
#include "store/landings.hpp"
#include "store/merges.hpp"

namespace mergebot::engine {
namespace {

constexpr int most_commits_relearnt = 2000;

/// Asks nothing of the forge, so that it comes before any judgement of that merge.
struct EndRestoredMerge {
  static constexpr Kind kind{.name = "end_restored_merge", .lane = pull_lane, .ordered = true};
  int number = 0;
  std::int64_t serial = 0;
  Instant since;
  void fields(auto& each) {
    each("serial", serial);
    each("since", since);
  }
};

/// Records what the bot pushed to the branch after the backup. With a PR, also tells it how its merge has ended.
struct RelearnBranch {
  static constexpr Kind kind{.name = "relearn_branch", .lane = branch_lane};
  int number = 0;
  std::int64_t serial = 0;
  std::string branch;
  Instant since;  // when the bot first saw the repository, which a restore overwrites
  void fields(auto& each) {
    each("serial", serial);
    each("branch", branch);
    each("since", since);
  }
};

MergeBroke ended_by_restore(std::int64_t serial) {
  return {serial, "The bot was restored from a backup, and cannot tell whether this merge was cancelled since."};
}

/// The PR that the bot's own line in the message names. A description cannot bring such a line.
std::optional<int> pull_landed_by(const Repo& repo, const git::Commit& commit) {
  static const RE2 last_number(R"(/(\d{1,9})$)");
  for (const auto line : split_lines(commit.message)) {
    int number = 0;
    if (line.starts_with(pull_record_prefix) && RE2::PartialMatch(std::string(line), last_number, &number) &&
        line.substr(pull_record_prefix.size()) == repo.pull_url(number)) {
      return number;
    }
  }
  return std::nullopt;
}

void relearn_revert(const Repo& repo, const git::Commit& commit) {
  static const RE2 reverts(R"((?m)^This reverts commit ([0-9a-f]{40,64}))");
  Sha undone;
  if (!RE2::PartialMatch(commit.message, reverts, &undone)) return;
  repo.write([&](const Transaction& tx) {
    const auto landing = store::landing_of_commit(tx.db, tx.repo, undone);
    if (landing && store::mark_reverted(tx.db, landing->id, commit.id, commit.committer.time))
      apply_event(repo, tx, landing->pull.number, LandingReverted{});
  });
}

/// Nothing is announced: its comment, labels and backports came the first time.
void relearn_landing(const LandingPorts& ports, const std::string& branch, const git::Commit& commit, int number) {
  if (ports.repo.query(store::landing_of_commit, commit.id)) return;
  const auto pull = ports.pulls.pull(number);
  store::Landing landing{.pull = {number, pull.head, pull.base},
                         .author = pull.author,
                         .asked_on = number,
                         .branch = branch,
                         .former_tip = commit.parents.front(),
                         .commit = commit.id};
  ports.repo.write([&](const Transaction& tx) {
    landing.id = store::add_landing(tx.db, tx.repo, landing);
    if (store::confirm_landing(tx.db, landing, commit.committer.time)) reconsider(tx, number);
  });
}

void relearn_pushes(const LandingPorts& ports, const std::string& branch, Instant since) {
  const auto tip = fetch_tip(ports.refs, ports.mirror, branch);
  if (!tip) return;
  const auto& repo = ports.repo;
  const auto bot = ports.mirror.committer_for(repo.signature(repo.now()));
  const auto first_second = std::chrono::floor<std::chrono::seconds>(since);
  auto commits = ports.mirror.first_parents("", *tip, most_commits_relearnt, {});
  std::ranges::reverse(commits);
  for (const auto& commit : commits) {
    if (commit.committer.email != bot.email || commit.committer.time < first_second || commit.parents.size() != 1)
      continue;
    relearn_revert(repo, commit);
    if (const auto number = pull_landed_by(repo, commit)) relearn_landing(ports, branch, commit, *number);
  }
}

void account_for(const Repo& repo, const Transaction& tx, const Pull& pull, Merge merge) {
  const auto landing = store::latest_landing(tx.db, tx.repo, pull.number);
  const bool pushed = landing && landing->time >= std::chrono::floor<std::chrono::seconds>(merge.requested_at);
  if (!pushed && !pull.merged) {
    merge.phase = Phase::waiting;
    emit(tx, pull.number,
         decide(merge, ended_by_restore(merge.serial), circumstances_of(repo, tx, pull.number)).effects);
    return;
  }
  merge.phase = pushed && !landing->revert_commit.empty() ? Phase::reverted : Phase::merged;
  merge.commit = pushed ? landing->commit : pull.merge_commit;
  store::save_merge(tx.db, tx.repo, pull.number, merge);
  emit(tx, pull.number, {RemoveLabel{std::string(merging_label)}});
}

Step end_restored_merge(const LandingPorts& ports, const EndRestoredMerge& task, Run& run) {
  return run.done([&](const Transaction& tx) {
    // Its effects wait until it is known that the PR has not landed.
    const auto ended = transition(ports.repo, tx, task.number, ended_by_restore(task.serial));
    if (!ended.effects.empty()) tx.schedule(RelearnBranch{task.number, task.serial, ended.merge->target, task.since});
  });
}

Step relearn_branch(const LandingPorts& ports, const RelearnBranch& task, Run& run) {
  relearn_pushes(ports, task.branch, task.since);
  if (task.number == 0) return run.done();
  const auto pull = ports.pulls.pull(task.number);
  return run.done([&](const Transaction& tx) {
    const auto merge = store::merge_of(tx.db, tx.repo, task.number);
    if (merge && merge->serial == task.serial && merge->phase != Phase::merged)
      account_for(ports.repo, tx, pull, *merge);
  });
}

}  // namespace

Duties<LandingPorts> restore_duties() { return {{end_restored_merge}, {relearn_branch}}; }

void resume_from_backup(const Records& records, store::Db& db) {
  if (!store::take_backup_mark(db)) return;
  // Any of the saved commands, and any written since, may have run. So may a `cancel` of any saved merge.
  store::drop_tasks(db);
  for (const auto& repo : store::repos(db)) {
    const auto tx = records.about(db, repo.id);
    store::forget_commands_before(db, repo.id, tx.now);
    store::add_audit(db, repo.id, {.time = tx.now, .action = "restored", .detail = "from a backup"});
    auto bases = store::audited_branches(db, repo.id);
    if (!repo.remote.default_branch.empty()) bases.push_back(repo.remote.default_branch);
    for (const auto& base : bases) tx.schedule(RelearnBranch{.branch = base, .since = repo.first_seen_at});
    for (const int pull : store::active_merges(db, repo.id)) {
      tx.schedule(EndRestoredMerge{pull, store::merge_of(db, repo.id, pull).value().serial, repo.first_seen_at});
    }
  }
}

}  // namespace mergebot::engine
