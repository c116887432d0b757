#include "store/merges.hpp"

#include <array>

namespace mergebot::store {
namespace {

constexpr std::array<std::string_view, 4> merge_mode_names{"plain", "green", "ignore_current", "force"};

Merge read_merge(Row& row) {
  Merge merge{
      .serial = row.integer(),
      .phase = phase_named(row.text()).value(),
      .target = row.text(),
      .requester = row.text(),
      .options = {enum_named<MergeMode>(merge_mode_names, row.text()).value(), row.strings(), row.flag(), row.flag()},
      .reason = row.text(),
      .requested_at = row.time(),
      .announced = row.flag(),
      .cancelled_by = row.text(),
      .skipped = row.strings(),
      .tolerated = row.strings(),
      .commit = row.text(),
      .time_in_queue = Duration(row.integer())};
  const bool queued = row.flag();
  if (const auto queued_at = row.time(); queued) merge.queued_at = queued_at;
  merge.priority = priority_named(row.text());
  merge.owes_ci_labels = row.flag();
  merge.options.when_ready = row.flag();
  if (const auto trigger = row.strings(); !trigger.empty()) merge.options.automatic = {trigger.at(0), trigger.at(1)};
  return merge;
}

}  // namespace

std::optional<Merge> merge_of(Db& db, RepoId repo, int pull) {
  auto merge = db.first(
      "SELECT serial, phase, target, requester, mode, ignored, requester_can_write, may_ignore_mandatory, reason, "
      "requested_at, announced, cancelled_by, skipped, tolerated, landed_commit, time_in_queue, queued, "
      "queued_at, priority, owes_ci_labels, when_ready, auto_trigger FROM merges WHERE repo = ? AND pull = ?",
      {repo, pull}, read_merge);
  if (merge) {
    merge->pulls =
        db.all("SELECT member, head, base, approvers FROM merge_members WHERE repo = ? AND pull = ? ORDER BY position",
               {repo, pull}, [&](Row& row) {
                 PinnedPull member{row.number(), row.text(), row.text()};
                 if (auto approvers = row.strings(); !approvers.empty())
                   merge->approvers[member.number] = std::move(approvers);
                 return member;
               });
  }
  return merge;
}

void save_merge(Db& db, RepoId repo, int pull, const Merge& merge) {
  const auto& trigger = merge.options.automatic;
  db.run("DELETE FROM merge_members WHERE repo = ? AND pull = ?", {repo, pull});
  db.run(
      "REPLACE INTO merges (repo, pull, serial, phase, active, target, requester, mode, ignored, "
      "requester_can_write, may_ignore_mandatory, "
      "reason, requested_at, announced, cancelled_by, skipped, tolerated, landed_commit, "
      "rechecked_at, time_in_queue, queued, queued_at, priority, owes_ci_labels, when_ready, auto_trigger) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {repo,
       pull,
       merge.serial,
       name_of(merge.phase),
       merge.active(),
       merge.target,
       merge.requester,
       merge_mode_names.at(static_cast<std::size_t>(merge.options.mode)),
       encode(merge.options.ignored),
       merge.options.commenter_can_write,
       merge.options.may_ignore_mandatory,
       merge.reason,
       merge.requested_at,
       merge.announced,
       merge.cancelled_by,
       encode(merge.skipped),
       encode(merge.tolerated),
       merge.commit,
       merge.requested_at,
       merge.time_in_queue.count(),
       merge.queued_at.has_value(),
       merge.queued_at.value_or(Instant{}),
       merge.priority ? name_of(*merge.priority) : "",
       merge.owes_ci_labels,
       merge.options.when_ready,
       encode(trigger ? Strings{trigger->label, trigger->giver} : Strings{})});
  int position = 0;
  for (const auto& member : merge.pulls) {
    const auto approvers = merge.approvers.find(member.number);
    db.run(
        "INSERT INTO merge_members (repo, pull, position, member, head, base, approvers) VALUES (?, ?, ?, ?, ?, ?, ?)",
        {repo, pull, position++, member.number, member.head, member.base,
         encode(approvers == merge.approvers.end() ? Strings{} : approvers->second)});
  }
}

std::vector<int> active_merges(Db& db, RepoId repo) {
  return db.all<int>("SELECT pull FROM merges INDEXED BY merges_active WHERE active AND repo = ?", {repo});
}

std::vector<int> merges_with_head(Db& db, RepoId repo, const Sha& head) {
  return db.all<int>(
      "SELECT pull FROM merge_members INDEXED BY merge_members_by_head CROSS JOIN merges USING (repo, pull) "
      "WHERE repo = ? AND head = ? AND active",
      {repo, head});
}

std::vector<int> merges_with_pull(Db& db, RepoId repo, int member) {
  return db.all<int>(
      "SELECT pull FROM merge_members INDEXED BY merge_members_by_member CROSS JOIN merges USING (repo, pull) "
      "WHERE repo = ? AND member = ? AND active",
      {repo, member});
}

std::vector<std::pair<RepoId, int>> take_merges_to_recheck(Db& db, int most, Instant now) {
  return db.all<std::pair<RepoId, int>>(
      "UPDATE merges SET rechecked_at = ? WHERE (repo, pull) IN ("
      "SELECT repo, pull FROM merges WHERE active ORDER BY rechecked_at LIMIT ?) RETURNING repo, pull",
      {now, most});
}

int count_active_merges(Db& db) { return *db.first<int>("SELECT count(*) FROM merges WHERE active", {}); }

bool active_merges_exceed(Db& db, int count) {
  return db.any("SELECT 1 FROM merges WHERE active LIMIT 1 OFFSET ?", {count});
}

bool has_merge_onto(Db& db, RepoId repo, std::string_view branch) {
  return db.any("SELECT 1 FROM merges INDEXED BY merges_active WHERE active AND repo = ? AND target = ?",
                {repo, branch});
}

}  // namespace mergebot::store
