#include "engine/facts/change.hpp"

#include <algorithm>
#include <set>

namespace mergebot::engine {
namespace {

std::optional<Sha> start_of_diff(git::Mirror& mirror, const Placement& placement) {
  if (!placement.start.empty()) return placement.start;
  const bool left_its_base =
      !placement.landed_below.empty() && mirror.is_ancestor(placement.landed_below, placement.head);
  return mirror.merge_base(left_its_base ? placement.onto : placement.base_tip, placement.head);
}

git::MergedTree place_change(git::Mirror& mirror, const Placement& placement, const Sha& merge_base) {
  // Straight onto its base, git's own merge copes with several merge bases.
  if (placement.onto == placement.base_tip && placement.start.empty())
    return mirror.merge(placement.onto, placement.head);
  return mirror.apply(merge_base, placement.onto, placement.head);
}

bool leaves_same_tree(git::Mirror& mirror, const Change& change, const Sha& head, const Sha& base_tip) {
  if (change.tree.empty() || head.empty() || base_tip.empty() || !mirror.fetch({head, base_tip})) return false;
  const Placement other{head, base_tip, change.placement.onto, change.placement.landed_below};
  const auto start = start_of_diff(mirror, other);
  return start && place_change(mirror, other, *start).tree == change.tree;
}

}  // namespace

Change work_out_change(git::Mirror& mirror, const Placement& placement) {
  Change change{.placement = placement, .merge_base = start_of_diff(mirror, placement).value_or("")};
  if (change.merge_base.empty()) return change;
  auto paths = mirror.changed_paths(change.merge_base, placement.head);
  if (!placement.onto.empty()) {
    auto merged = place_change(mirror, placement, change.merge_base);
    change.tree = std::move(merged.tree);
    change.conflicts = std::move(merged.conflicts);
  }
  if (!change.tree.empty()) {
    // If the base has renamed a file, the edit lands on a path that the PR's own diff does not show.
    const auto landing = mirror.changed_paths(placement.onto, change.tree);
    change.empty = landing.empty();
    paths.insert(paths.end(), landing.begin(), landing.end());
  }
  std::set<std::string> files;
  std::set<std::string> submodules;
  for (const auto& changed : paths) {
    files.insert(changed.path);
    if (changed.submodule) submodules.insert(changed.path);
  }
  change.files.assign(files.begin(), files.end());
  change.submodules.assign(submodules.begin(), submodules.end());
  return change;
}

bool is_same_change(git::Mirror& mirror, Change& change, const Sha& head, const Sha& base_tip) {
  const std::pair key{head, base_tip};
  if (!change.same_as.contains(key)) change.same_as[key] = leaves_same_tree(mirror, change, head, base_tip);
  return change.same_as[key];
}

}  // namespace mergebot::engine
