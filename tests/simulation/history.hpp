#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "git/mirror.hpp"

namespace mergebot::simulation {

using Files = std::map<std::string, std::string>;

/// Every commit and tree of a run, wherever it is kept. Equal contents get equal ids, and ids rise, so a commit sorts
/// after its parents.
class History {
 public:
  git::Id add_tree(const Files& files);
  git::Id add_commit(git::Commit commit);

  [[nodiscard]] static bool is_tree(const git::Id& id) { return id.starts_with('e'); }
  [[nodiscard]] const git::Commit& commit(const git::Id& id) const;
  /// Of a commit or a tree.
  [[nodiscard]] const Files& files(const git::Id& id) const;

  /// With the commit itself.
  [[nodiscard]] const std::set<git::Id>& ancestors(const git::Id& id) const;
  [[nodiscard]] bool is_ancestor(const git::Id& ancestor, const git::Id& descendant) const;
  [[nodiscard]] std::optional<git::Id> merge_base(const git::Id& left, const git::Id& right) const;
  /// Parents first.
  [[nodiscard]] std::vector<git::Commit> between(const git::Id& exclude, const git::Id& tip) const;
  [[nodiscard]] Strings changed_paths(const git::Id& from, const git::Id& to) const;

  /// A three-way merge of whole files.
  [[nodiscard]] git::MergedTree apply(const git::Id& base, const git::Id& ours, const git::Id& theirs);
  /// The tree that results from putting what `head` adds to `base_tip` on `onto`. Empty on a conflict.
  [[nodiscard]] git::Id place(const git::Id& head, const git::Id& base_tip, const git::Id& onto);

 private:
  struct Node {
    git::Commit commit;
    std::set<git::Id> ancestors;
  };

  std::deque<Files> trees_;
  std::deque<Node> commits_;
  std::map<Files, git::Id> tree_ids_;
  std::map<std::string, git::Id> commit_ids_;
};

}  // namespace mergebot::simulation
