#include "simulation/history.hpp"

#include <fmt/core.h>

#include <ranges>
#include <utility>

namespace mergebot::simulation {
namespace {

git::Id id_at(char kind, std::size_t index) { return fmt::format("{}{:06}{:033}", kind, index, 0); }

std::size_t index_of(const git::Id& id) { return std::stoul(id.substr(1, 6)); }

std::string content_at(const Files& files, const std::string& path) {
  const auto found = files.find(path);
  return found == files.end() ? "" : found->second;
}

}  // namespace

git::Id History::add_tree(const Files& files) {
  const auto [entry, is_new] = tree_ids_.try_emplace(files);
  if (is_new) {
    entry->second = id_at('e', trees_.size());
    trees_.push_back(files);
  }
  return entry->second;
}

git::Id History::add_commit(git::Commit commit) {
  commit.author.time = std::chrono::floor<std::chrono::seconds>(commit.author.time);
  commit.committer.time = std::chrono::floor<std::chrono::seconds>(commit.committer.time);
  const auto [entry, is_new] = commit_ids_.try_emplace(
      fmt::format("{} {} {} {} {} {} {}", commit.tree, join(commit.parents, ","), commit.author.name,
                  commit.author.time.time_since_epoch().count(), commit.committer.name,
                  commit.committer.time.time_since_epoch().count(), commit.message));
  if (!is_new) return entry->second;
  commit.id = entry->second = id_at('c', commits_.size());
  std::set<git::Id> reached{commit.id};
  for (const auto& parent : commit.parents) reached.insert(ancestors(parent).begin(), ancestors(parent).end());
  commits_.push_back({std::move(commit), std::move(reached)});
  return entry->second;
}

const git::Commit& History::commit(const git::Id& id) const { return commits_.at(index_of(id)).commit; }

const Files& History::files(const git::Id& id) const { return trees_.at(index_of(is_tree(id) ? id : commit(id).tree)); }

const std::set<git::Id>& History::ancestors(const git::Id& id) const { return commits_.at(index_of(id)).ancestors; }

bool History::is_ancestor(const git::Id& ancestor, const git::Id& descendant) const {
  return ancestors(descendant).contains(ancestor);
}

std::optional<git::Id> History::merge_base(const git::Id& left, const git::Id& right) const {
  const auto& candidates = ancestors(left);
  for (const auto& each : std::views::reverse(candidates)) {
    if (is_ancestor(each, right)) return each;
  }
  return std::nullopt;
}

std::vector<git::Commit> History::between(const git::Id& exclude, const git::Id& tip) const {
  std::vector<git::Commit> found;
  for (const auto& id : ancestors(tip)) {
    if (exclude.empty() || !is_ancestor(id, exclude)) found.push_back(commit(id));
  }
  return found;
}

Strings History::changed_paths(const git::Id& from, const git::Id& to) const {
  const auto& before = files(from);
  const auto& after = files(to);
  Strings paths;
  for (const auto& [path, content] : after) {
    if (content_at(before, path) != content) paths.push_back(path);
  }
  for (const auto& [path, content] : before) {
    if (!after.contains(path)) paths.push_back(path);
  }
  return paths;
}

git::MergedTree History::apply(const git::Id& base, const git::Id& ours, const git::Id& theirs) {
  auto merged = files(ours);
  Strings conflicts;
  for (const auto& path : changed_paths(base, theirs)) {
    const auto present = content_at(merged, path);
    const auto wanted = content_at(files(theirs), path);
    if (present != wanted && present != content_at(files(base), path)) {
      conflicts.push_back(path);
    } else if (wanted.empty()) {
      merged.erase(path);
    } else {
      merged[path] = wanted;
    }
  }
  return {conflicts.empty() ? add_tree(merged) : "", conflicts};
}

git::Id History::place(const git::Id& head, const git::Id& base_tip, const git::Id& onto) {
  return apply(merge_base(head, base_tip).value(), onto, head).tree;
}

}  // namespace mergebot::simulation
