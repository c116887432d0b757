#include "engine/facts/landed_below.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "engine/facts/landed.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

constexpr int most_commits_searched = 1000;
constexpr std::size_t most_pulls_below = 100;

/// The PRs whose branch was the base that this one left last.
std::vector<Pull> pulls_of_former_base(const FactPorts& ports, const Pull& pull) {
  const auto retargets = ports.repo.query(store::base_changes, pull.number);
  if (retargets.empty() || ports.repo.takes_merges(retargets.back().former_branch)) return {};
  return ports.pulls.pulls_from_branch(retargets.back().former_branch);
}

std::optional<store::Landing> landing_held_by(const FactPorts& ports, const Pull& pull, const Sha& tip) {
  auto landings = ports.repo.query(store::landings_in_doubt_of, pull.number);
  if (auto known = find_landing(ports.repo, pull)) landings.push_back(std::move(*known));
  for (auto& landing : landings) {
    if (still_stands(ports, pull, landing, tip)) return landing;
  }
  return std::nullopt;
}

}  // namespace

LandedBelow find_landed_below(const FactPorts& ports, const Pull& pull, const Sha& base_tip) {
  auto& mirror = ports.mirror;
  auto commits = mirror.commits_between(base_tip, pull.head, most_commits_searched);
  if (commits.empty()) return {};
  commits.pop_back();

  auto lowers = pulls_of_former_base(ports, pull);
  const auto former_bases = lowers.size();
  const auto ending_there = ports.repo.read([&](store::Db& db) {
    std::vector<int> numbers;
    for (const auto& commit : commits) {
      const auto at = store::pulls_that_ended_at(db, ports.repo.id, commit.id);
      numbers.insert(numbers.end(), at.begin(), at.end());
    }
    return numbers;
  });
  for (const int number : ending_there) {
    if (lowers.size() >= most_pulls_below || std::ranges::find(lowers, number, &Pull::number) != lowers.end()) continue;
    lowers.push_back(number == pull.number ? pull : ports.pulls.pull(number));
  }

  LandedBelow below;
  auto last = commits.end();
  for (std::size_t i = 0; i < lowers.size(); ++i) {
    const auto& lower = lowers[i];
    const auto landing = landing_held_by(ports, lower, base_tip);
    if (!landing) continue;
    const bool has_landing =
        mirror.is_ancestor(landing->commit, pull.head) || mirror.is_ancestor(landing->pull.head, base_tip);
    const auto last_shared_with = [&](const Sha& commit) {
      const auto start = has_landing ? std::nullopt : mirror.merge_base(commit, pull.head);
      return std::ranges::find(commits, start.value_or(""), &git::Commit::id);
    };
    auto shared = last_shared_with(landing->pull.head);
    if (shared == commits.end() && i < former_bases) {
      // It may have been rebased after this PR left it.
      const auto left_at = ports.repo.query(store::base_changes, pull.number).back().former_tip;
      if (!left_at.empty() && mirror.fetch({left_at})) shared = last_shared_with(left_at);
    }
    const bool was_its_base = i < former_bases && equals_ignoring_case(lower.author, pull.author);
    if (was_its_base && below.stacked_on == 0 && (has_landing || shared != commits.end()))
      below.stacked_on = lower.number;
    if (shared == commits.end() || (last != commits.end() && shared < last)) continue;
    last = shared;
    below = {below.stacked_on, lower.number, shared->id, landing->commit};
  }
  return below;
}

void leave_out_landed_below(const FactPorts& ports, Situation& situation) {
  auto& layer = situation.layers.front();
  if (layer.facts.pull.base != situation.target || layer.change.merge_base.empty()) return;
  const auto below = find_landed_below(ports, layer.facts.pull, situation.target_tip);
  situation.landed_below = below.stacked_on;
  if (below.pull == 0) return;
  auto placement = layer.change.placement;
  placement.start = below.start;
  auto own = work_out_change(ports.mirror, placement);
  if (own.tree == layer.change.tree) return;
  layer.change = std::move(own);
  situation.problem = Blocker{BlockerKind::conflict,
                              fmt::format("#{} still holds the commits of #{}, which has landed, so what {} shows and "
                                          "tests is not its own change alone.",
                                          layer.facts.pull.number, below.pull, ports.repo.forge_name()),
                              "`@bot rebase` on it leaves them out, and so does `@bot merge -r`."};
}

std::optional<Blocker> left_behind_by_base(const FactPorts& ports, const std::string& target, const Layer& layer) {
  constexpr std::size_t most_pushes_examined = 20;
  const auto& pull = layer.facts.pull;
  const auto& change = layer.change;
  if (pull.base == target || change.tree.empty() || change.merge_base == change.placement.base_tip) return std::nullopt;
  auto& mirror = ports.mirror;
  const auto pushes = ports.refs.pushes_to(pull.base, pull.created_at - std::chrono::days(30));
  for (std::size_t back = 1; back <= std::min(pushes.size(), most_pushes_examined); ++back) {
    const auto& former = pushes[pushes.size() - back].before;
    const auto start = !former.empty() && mirror.fetch({former}) ? mirror.merge_base(former, pull.head) : std::nullopt;
    if (!start || *start == pull.head || mirror.is_ancestor(*start, change.merge_base)) continue;
    const auto own = mirror.apply(*start, change.placement.onto, pull.head).tree;
    if (own == change.tree) break;
    return Blocker{BlockerKind::conflict,
                   fmt::format("#{} still holds commits that {} no longer has, so what {} shows and tests is not its "
                               "own change alone.",
                               pull.number, markdown::code(pull.base), ports.repo.forge_name()),
                   fmt::format("Move its own commits over: `git rebase --onto BASE {}`.", short_sha(*start))};
  }
  return std::nullopt;
}

}  // namespace mergebot::engine
