#include "engine/features/rebase/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/markdown.hpp"

namespace mergebot::engine {
namespace {

using messages::ByHand;
using messages::RebaseRefusal;

constexpr int most_commits_replayed = 1000;
constexpr std::size_t most_conflicts_named = 20;
constexpr const char* gits_empty_tree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

class Replayer {
 public:
  Replayer(git::Mirror& mirror, const ReplayRequest& request)
      : mirror_(mirror), request_(request), result_{.head = request.onto}, tree_(mirror.commit(request.onto).tree) {}

  std::variant<Replayed, RebaseRefusal> run() {
    const auto fork_point = mirror_.merge_base(request_.base_tip, request_.head);
    if (!fork_point) return RebaseRefusal{{"The PR shares no history with its base."}, ByHand::rebase};
    // Onto a branch that lacks part of the base, only the PR's own commits go along.
    const bool has_fork_point = mirror_.is_ancestor(*fork_point, request_.onto);
    auto commits = mirror_.commits_between(has_fork_point ? request_.onto : request_.base_tip, request_.head,
                                           most_commits_replayed + 1);
    if (commits.size() > most_commits_replayed) {
      return RebaseRefusal{{fmt::format("The PR has more than {} commits.", most_commits_replayed)}, ByHand::rebase};
    }
    const auto& landed = request_.landed_up_to;
    if (!landed.empty()) leave_out_landed(commits);
    std::vector<git::Commit> merges;
    std::ranges::copy_if(commits, std::back_inserter(merges), is_merge);
    git::MergedTree whole;
    if (!merges.empty()) {
      whole = has_fork_point && landed.empty()
                  ? mirror_.merge(request_.onto, request_.head)
                  : mirror_.apply(landed.empty() ? *fork_point : landed, request_.onto, request_.head);
      if (whole.tree.empty()) return conflict_of_whole(whole.conflicts);
    }
    const auto untouched = tree_;
    for (const auto& commit : commits) {
      if (is_merge(commit)) continue;
      if (const auto conflicts = pick(commit); !conflicts.empty()) return conflict(commit, conflicts, !merges.empty());
    }
    if (!merges.empty() && tree_ != whole.tree) carry(merges, whole.tree);
    if (tree_ != untouched) return result_;
    return RebaseRefusal{
        {"The PR would be left empty, because that branch already has all of its changes. If they "
         "have been reverted since, rebase onto a branch that has the revert (`rebase -b BRANCH`). If "
         "they have landed for good, close the PR."}};
  }

 private:
  static bool is_merge(const git::Commit& commit) { return commit.parents.size() > 1; }

  static RebaseRefusal conflict_of_whole(const Strings& paths) {
    return {{fmt::format("The PR conflicts with that branch in {}. It holds merge commits, and `git rebase` would drop "
                         "whatever was changed in those.",
                         markdown::code_list(paths, most_conflicts_named))},
            ByHand::merge};
  }

  static RebaseRefusal conflict(const git::Commit& commit, const Strings& paths, bool merges_cleanly) {
    const auto cause = fmt::format("Commit {} ({}) conflicts in {}.", short_sha(commit.id),
                                   markdown::code(commit.message.substr(0, commit.message.find('\n')), 100),
                                   markdown::code_list(paths, most_conflicts_named));
    if (!merges_cleanly) return {{cause}, ByHand::rebase};
    return {{cause + " A later commit resolves that, but a rebase would lose the resolution. The PR as a whole has no "
                     "conflict, so it can be merged as it is."},
            ByHand::merge};
  }

  void leave_out_landed(std::vector<git::Commit>& commits) {
    const auto landed = mirror_.commits_between(request_.base_tip, request_.landed_up_to, most_commits_replayed);
    result_.dropped += static_cast<int>(std::erase_if(commits, [&](const git::Commit& commit) {
      return std::ranges::find(landed, commit.id, &git::Commit::id) != landed.end();
    }));
  }

  /// Returns the paths that conflict.
  Strings pick(const git::Commit& commit) {
    const Sha parent = commit.parents.empty() ? gits_empty_tree : commit.parents.front();
    auto picked = mirror_.apply(parent, tree_, commit.id);
    if (picked.tree.empty()) return std::move(picked.conflicts);
    // Like git, keep a commit that was empty on purpose.
    if (picked.tree == tree_ && !mirror_.changed_paths(parent, commit.id).empty()) {
      ++result_.dropped;
    } else {
      append(picked.tree, commit.author, commit.message);
    }
    return {};
  }

  void carry(const std::vector<git::Commit>& merges, const Sha& tree) {
    std::string message = "Keep the changes made in merge commits\n\nA rebase left out these merges:\n\n";
    for (const auto& merge : merges) message += merge.id + "\n";
    append(tree, merges.back().author, message);
    result_.carried = true;
  }

  void append(const Sha& tree, const git::Signature& author, const std::string& message) {
    result_.head = mirror_.write_commit({.tree = tree,
                                         .parents = {result_.head},
                                         .author = author,
                                         .committer = request_.committer,
                                         .message = message});
    tree_ = tree;
  }

  git::Mirror& mirror_;
  const ReplayRequest& request_;
  Replayed result_;
  Sha tree_;  // of the new head so far
};

}  // namespace

std::variant<Replayed, RebaseRefusal> replay_commits(git::Mirror& mirror, const ReplayRequest& request) {
  return Replayer(mirror, request).run();
}

}  // namespace mergebot::engine
