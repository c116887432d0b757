#include "engine/facts/landed.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "engine/repo/remote.hpp"
#include "store/reverts.hpp"

namespace mergebot::engine {
namespace {

/// GitHub rebases at most 100 commits.
constexpr int longest_rebase = 250;
constexpr int most_later_commits_compared = 50;
constexpr std::size_t most_paths_traced = 200;

using Commits = std::vector<git::Commit>;

/// The commits that end in `tip` and have one parent each, oldest first.
Commits straight_run(git::Mirror& mirror, const Sha& exclude, const Sha& tip, int most) {
  auto commits = mirror.first_parents(exclude, tip, most, {});
  commits.erase(std::ranges::find_if(commits, [](const git::Commit& each) { return each.parents.size() != 1; }),
                commits.end());
  std::ranges::reverse(commits);
  return commits;
}

LandedChange change_made_by(std::span<const git::Commit> commits) {
  LandedChange change{.before = commits.front().parents.front(), .is_merge = commits.front().parents.size() > 1};
  for (const auto& commit : commits) change.commits.push_back(commit.id);
  return change;
}

/// Whether repeating `originals` just below `copies` goes through the very trees of `copies`.
bool is_rebase_of(git::Mirror& mirror, std::span<const git::Commit> copies, const Commits& originals) {
  auto tree = mirror.commit(copies.front().parents.front()).tree;
  for (const auto& original : originals) {
    const auto next = mirror.apply(original.parents.front(), tree, original.id).tree;
    if (!copies.empty() && next == copies.front().tree) {
      copies = copies.subspan(1);
    } else if (next != tree) {  // a rebase drops a commit that has nothing left to change
      return false;
    }
    tree = next;
  }
  return copies.empty();
}

std::optional<LandedChange> find_rebased(const FactPorts& ports, const store::Landing& landing,
                                         const Commits& originals) {
  auto& mirror = ports.mirror;
  const bool has_floor = !landing.former_tip.empty() && landing.former_tip != landing.commit &&
                         mirror.is_ancestor(landing.former_tip, landing.commit);
  const auto run =
      straight_run(mirror, has_floor ? landing.former_tip : "", landing.commit, static_cast<int>(originals.size()));
  // The longest first: the upper part of a rebase also looks like one, whose first commits were dropped.
  for (std::span copies(run); !copies.empty(); copies = copies.subspan(1)) {
    if (!is_rebase_of(mirror, copies, originals)) continue;
    // Another PR may have landed the same first commits just before.
    const auto owner = copies.size() == 1 ? std::nullopt : pull_that_brought(ports, copies.front().id);
    if (!owner || owner == landing.pull.number) return change_made_by(copies);
  }
  return std::nullopt;
}

/// The forge also calls a PR merged when somebody pushes its head to the base.
std::optional<LandedChange> find_fast_forwarded(git::Mirror& mirror, const Pull& pull) {
  if (pull.commit_count < 1 || pull.commit_count > longest_rebase) return std::nullopt;
  const auto run = straight_run(mirror, "", pull.head, pull.commit_count);
  return std::ssize(run) == pull.commit_count ? std::optional(change_made_by(run)) : std::nullopt;
}

}  // namespace

std::optional<store::Landing> find_landing(const Repo& repo, const Pull& pull) {
  auto recorded = repo.query(store::latest_landing, pull.number);
  if (!pull.merged || pull.merge_commit.empty()) return recorded;
  // A PR that the bot pushed can come to show as merged into the branch below it, which lands nothing.
  const bool stands = recorded && recorded->pull.head == pull.head && recorded->revert_commit.empty();
  if (stands || (recorded && recorded->commit == pull.merge_commit)) return recorded;
  return store::Landing{.pull = {pull.number, pull.head, pull.base},
                        .author = pull.author,
                        .branch = pull.base,
                        .method = MergeMethod::squash,
                        .former_tip = pull.base_sha,
                        .commit = pull.merge_commit,
                        .confirmed = true};
}

std::optional<store::Landing> locate_landing(const FactPorts& ports, const Pull& pull) {
  auto landing = find_landing(ports.repo, pull);
  const auto& trunk = ports.repo.remote.default_branch;
  if (!landing || landing->branch == trunk || ports.refs.branch_tip(landing->branch)) return landing;
  const auto tip = fetch_tip(ports.refs, ports.mirror, trunk);
  if (!tip || !ports.mirror.is_ancestor(landing->commit, *tip)) return landing;
  ports.repo.write(
      [&](const Transaction& tx) { store::rename_branch_of_landings(tx.db, tx.repo, landing->branch, trunk); });
  if (landing->pull.base == landing->branch) landing->pull.base = trunk;
  landing->branch = trunk;
  return landing;
}

std::optional<Sha> find_revert_by_hand(const FactPorts& ports, const Pull& pull, const store::Landing& landing,
                                       const Sha& tip) {
  auto& mirror = ports.mirror;
  if (landing.commit == tip || !mirror.is_ancestor(landing.commit, tip)) return std::nullopt;
  const auto change = find_landed_change(ports, pull, landing);
  if (!change) return std::nullopt;
  Strings paths;
  for (auto& changed : mirror.changed_paths(change->before, landing.commit)) {
    if (paths.size() < most_paths_traced) paths.push_back(std::move(changed.path));
  }
  if (paths.empty()) return std::nullopt;
  std::optional<Sha> revert;
  for (const auto& later : mirror.first_parents(landing.commit, tip, most_later_commits_compared, paths)) {
    const auto undone = mirror.apply(landing.commit, later.id, change->before).tree;
    // A conflict tells nothing: it may be other work on those lines, after a revert or in place of one.
    if (undone.empty()) continue;
    if (undone != later.tree) break;
    revert = later.id;
  }
  return revert;
}

bool still_stands(const FactPorts& ports, const Pull& pull, const store::Landing& landing, const Sha& tip) {
  return !landing.commit.empty() && landing.revert_commit.empty() && ports.mirror.is_ancestor(landing.commit, tip) &&
         ports.mirror.fetch({landing.pull.head}) && !find_revert_by_hand(ports, pull, landing, tip);
}

bool may_be_reverted(const Repo& repo, const store::Landing& landing) {
  return repo.read([&](store::Db& db) { return store::has_revert_in_doubt(db, landing.id); });
}

std::optional<LandedChange> find_landed_change(const FactPorts& ports, const Pull& pull,
                                               const store::Landing& landing) {
  auto& mirror = ports.mirror;
  const auto& head = landing.pull.head;
  if (!mirror.fetch({landing.commit})) return std::nullopt;
  const Commits last{mirror.commit(landing.commit)};
  const auto& parents = last.front().parents;
  if (parents.empty()) return std::nullopt;
  if (landing.method == MergeMethod::push || (parents.size() == 2 && parents[1] == head)) return change_made_by(last);
  if (landing.commit == head) return find_fast_forwarded(mirror, pull);
  // Otherwise the PR came in as part of something larger.
  if (parents.size() > 1 || !mirror.fetch({head}) || mirror.is_ancestor(head, landing.commit)) return std::nullopt;

  auto originals = mirror.commits_between(parents.front(), head, longest_rebase + 1);
  const bool may_be_rebase = originals.size() <= longest_rebase;
  std::erase_if(originals, [](const git::Commit& each) { return each.parents.size() != 1; });
  if (may_be_rebase && originals.size() == 1) return change_made_by(last);
  if (auto rebased = may_be_rebase ? find_rebased(ports, landing, originals) : std::nullopt) return rebased;
  const bool squashed =
      mirror.merge_base(parents.front(), head) && mirror.merge(parents.front(), head).tree == last.front().tree;
  return squashed ? std::optional(change_made_by(last)) : std::nullopt;
}

std::optional<int> pull_that_brought(const FactPorts& ports, const Sha& commit) {
  const auto landing = ports.repo.query(store::landing_of_commit, commit);
  if (landing) return landing->pull.number;
  const auto pulls = ports.pulls.pulls_of_commit(commit);
  auto found = std::ranges::find(pulls, commit, &Pull::merge_commit);
  if (found == pulls.end()) found = std::ranges::find(pulls, true, &Pull::merged);
  return found == pulls.end() ? std::nullopt : std::optional(found->number);
}

}  // namespace mergebot::engine
