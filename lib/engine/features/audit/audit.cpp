#include "engine/features/audit/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/wildcard.hpp"
#include "core/audit/outside.hpp"
#include "core/gate/freezes.hpp"
#include "engine/repo/outbox.hpp"
#include "engine/repo/remote.hpp"
#include "store/audit.hpp"

namespace mergebot::engine {
namespace {

constexpr int most_commits_audited = 5000;
/// Each costs a request. Past this, a commit is named as a pushed one.
constexpr int most_pulls_looked_up = 100;
/// For the forge's clock, and a webhook's way here.
constexpr Duration slack_for_pushes = std::chrono::minutes(1);

/// A big clone or a rate limit can hold it up, and what is pushed meanwhile belongs in the log.
constexpr Duration longest_first_sync = std::chrono::days(1);
/// Until then, the forge may have moved the branch and not yet marked the PR as merged.
constexpr Duration longest_merge_request = std::chrono::minutes(3);

/// Not in the branch's lane, so that it delays no landing.
struct AuditBranch {
  static constexpr Kind kind{.name = "audit_branch", .lane = {"audit", "branch"}};
  std::string branch;
  void fields(auto& each) { each("branch", branch); }
};

struct AuditRevert {
  static constexpr Kind kind{.name = "audit_revert", .lane = {"audit_revert"}};
  int number = 0;
  std::string requester;
  std::string branch;
  Sha commit;

  void fields(auto& each) {
    each("requester", requester);
    each("branch", branch);
    each("commit", commit);
  }
};

bool is_audited(const store::Repo& repo, const Settings& settings, const std::string& branch) {
  return branch == repo.remote.default_branch ||
         (matches_any(settings.merge.branches, branch) && branch != settings.trunk.stable_branch);
}

/// For a branch that is new to the log: where it stood before the pushes that have just been heard of.
store::AuditedTip where_the_log_begins(const AuditPorts& ports, const AuditBranch& task, const Run& run,
                                       const Sha& tip) {
  auto since = ports.repo.first_seen_at + std::chrono::seconds(1);
  const bool follows_first_sync =
      task.branch == ports.repo.remote.default_branch && run.created_at() < since + longest_first_sync;
  if (!follows_first_sync) since = std::max(since, run.created_at() - slack_for_pushes);
  if (since > ports.repo.now()) return {tip, since};
  const auto pushes = ports.refs.pushes_to(task.branch, since);
  if (pushes.empty()) return {tip, since};
  return {pushes.front().before.empty() ? pushes.front().after : pushes.front().before, since};
}

bool is_own_commit(const Repo& repo, const Sha& commit) { return repo.query(store::was_written_by_the_bot, commit); }

std::vector<store::Landing> merges_in_doubt(store::Db& db, store::RepoId repo) {
  std::vector<store::Landing> merges;
  for (const auto& branch : store::branches_in_doubt(db, repo)) {
    for (auto& landing : store::landings_in_doubt(db, repo, branch)) {
      if (landing.method != MergeMethod::push) merges.push_back(std::move(landing));
    }
  }
  return merges;
}

/// The forge chooses the commit of a merge, which is the bot's own only once its answer is on record. A request that
/// came to nothing stays in doubt for an hour, and must not hold up the log for so long.
bool may_have_made_a_commit(const AuditPorts& ports, const std::vector<store::Landing>& doubts) {
  return std::ranges::any_of(doubts, [&](const store::Landing& doubt) {
    return ports.repo.now() < doubt.time + longest_merge_request || ports.pulls.pull(doubt.pull.number).merged;
  });
}

std::optional<Pull> pull_merged_by(const AuditPorts& ports, const Sha& commit, const std::string& branch) {
  auto pulls = ports.pulls.pulls_of_commit(commit);
  std::erase_if(pulls, [&](const Pull& pull) { return !pull.merged || pull.base != branch; });
  if (pulls.empty()) return std::nullopt;
  const auto exact = std::ranges::find(pulls, commit, &Pull::merge_commit);
  return exact == pulls.end() ? pulls.front() : *exact;
}

/// Oldest first.
std::vector<ForeignCommit> foreign_commits(const AuditPorts& ports, const std::string& branch,
                                           const std::vector<git::Commit>& newest_first, Instant since) {
  const auto ids = mapped(newest_first, &git::Commit::id);
  const auto pushers = pushers_of(ids, ports.refs.pushes_to(branch, since));
  std::vector<ForeignCommit> foreign;
  int lookups_left = most_pulls_looked_up;
  for (std::size_t at = 0; at < ids.size(); ++at) {
    if (is_own_commit(ports.repo, ids[at])) continue;
    const auto pull = lookups_left-- > 0 ? pull_merged_by(ports, ids[at], branch) : std::nullopt;
    // Of a rebase that the bot asked for, only the last commit is on record.
    if (pull && is_own_commit(ports.repo, pull->merge_commit)) continue;
    const auto& actor = pull && !pull->merged_by.empty() ? pull->merged_by : pushers[at];
    // A restored backup has no record of what the bot did after it.
    if (ports.repo.is_bot(actor) && newest_first[at].committer.time <= ports.repo.first_seen_at) continue;
    const auto& message = newest_first[at].message;
    foreign.push_back({ids[at], one_line(message.substr(0, message.find('\n'))), actor, pull ? pull->number : 0});
  }
  std::ranges::reverse(foreign);
  return foreign;
}

Step audit_branch(const AuditPorts& ports, const AuditBranch& task, Run& run) {
  const auto& repo = ports.repo;
  if (!is_audited(repo, repo.settings(), task.branch)) return run.done({}, store::Durability::deferred);
  const auto began_at = repo.now();
  const auto tip = fetch_tip(ports.refs, ports.mirror, task.branch).value_or("");
  auto last = repo.query(store::audited_tip, task.branch);
  if (last ? last->commit == tip : tip.empty()) return run.done({}, store::Durability::deferred);
  if (!last) last = where_the_log_begins(ports, task, run, tip);

  std::vector<OutsideLanding> found;
  const auto since = last->time - slack_for_pushes;
  if (!tip.empty() && (last->commit.empty() || !ports.mirror.is_ancestor(last->commit, tip))) {
    const auto pusher = pushers_of({tip}, ports.refs.pushes_to(task.branch, since)).front();
    found.push_back({0, branch_rewritten(task.branch, last->commit, tip, pusher)});
  } else if (!tip.empty()) {
    const auto doubts = repo.query(merges_in_doubt);
    const auto commits = ports.mirror.first_parents(last->commit, tip, most_commits_audited, {});
    if (!std::ranges::all_of(commits, [&](const git::Commit& each) { return is_own_commit(repo, each.id); })) {
      if (may_have_made_a_commit(ports, doubts)) return run.wait_a_moment();
      found = outside_landings(foreign_commits(ports, task.branch, commits, since), task.branch);
    }
  }
  return run.done([&](const Transaction& tx) {
    store::set_audited_tip(tx.db, tx.repo, task.branch, {tip, began_at});
    for (const auto& landing : found) emit(tx, landing.pull, {landing.entry});
  });
}

Step audit_revert(const AuditPorts& ports, const AuditRevert& task, Run& run) {
  Strings freezes;
  for (const auto& issue : ports.issues.open_issues(std::string(freeze_label))) {
    if (freezes_merges(issue, ports.members.role_of(issue.author))) freezes.push_back(fmt::format("#{}", issue.number));
  }
  if (const auto* window = calendar_freeze(ports.repo.settings().merge.freezes, task.branch, run.created_at()).window) {
    freezes.push_back(fmt::format("{} to {}, {}", window->from.text, window->to.text, window->zone));
  }
  if (freezes.empty()) return run.done();
  const auto detail =
      fmt::format("{} on {}; skipped: merge freeze ({})", task.commit, task.branch, join(freezes, "; "));
  return run.done([&](const Transaction& tx) {
    emit(tx, task.number, {Audit{task.requester, "reverted_in_freeze", detail, true}});
  });
}

}  // namespace

void tell_audit(const Transaction& tx, const Heard& news) {
  const auto* push = std::get_if<forge::Pushed>(&news.event.what);
  // The default branch is audited once it is in the mirror.
  if (push == nullptr || push->branch == news.event.repository.default_branch || push->branch.starts_with("mergebot/"))
    return;
  tx.schedule(AuditBranch{push->branch});
}

void tell_audit(const Transaction& tx, const BranchSynced& news) {
  const auto last = store::audited_tip(tx.db, tx.repo, news.branch);
  if (is_audited(news.repo, news.settings, news.branch) && (!last || last->commit != news.tip))
    tx.schedule(AuditBranch{news.branch});
}

void tell_audit(const Transaction& tx, const CaughtUp& news) {
  if (news.at_rest) return;
  for (const auto& branch : store::audited_branches(tx.db, tx.repo)) {
    if (branch != news.repo.remote.default_branch && is_audited(news.repo, news.settings, branch))
      tx.schedule(AuditBranch{branch});
  }
}

void tell_audit(const Transaction& tx, const RevertConfirmed& news) {
  const auto& revert = news.revert;
  // One that was proposed has been through the gate as a PR.
  if (revert.proposal == 0)
    tx.schedule(AuditRevert{news.landing.pull.number, revert.order.requester, revert.branch, revert.commit});
}

Duties<AuditPorts> audit_duties() { return {{audit_branch}, {audit_revert}}; }

}  // namespace mergebot::engine
