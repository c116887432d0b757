#include "engine/facts/situation.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "core/merge/automatic.hpp"
#include "core/merge/stack.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

/// When the branches are at fault, or the PR is closed, the gate has not been told what the PR changes.
Verdict without_facts_about_files(Verdict verdict, const Situation& situation) {
  if (!situation.pull().open) {
    std::erase_if(verdict.blockers, [](const Blocker& blocker) { return blocker.kind != BlockerKind::closed; });
  } else if (situation.problem) {
    verdict.blockers.insert(verdict.blockers.begin(), *situation.problem);
  }
  if (situation.in_doubt) {
    verdict.blockers.push_back({BlockerKind::in_doubt, "A revert of a PR below this one may have reached the branch.",
                                "The bot is finding out."});
  }
  return verdict;
}

}  // namespace

std::vector<PinnedPull> Situation::pinned() const {
  std::vector<PinnedPull> pulls;
  pulls.reserve(layers.size());
  for (const auto& layer : layers)
    pulls.push_back({layer.facts.pull.number, layer.facts.pull.head, layer.facts.pull.base});
  return pulls;
}

Strings Situation::files() const {
  Strings all;
  for (const auto& layer : layers) all.insert(all.end(), layer.facts.files.begin(), layer.facts.files.end());
  return all;
}

bool is_current(store::Db& db, store::RepoId repo, const Situation& situation) {
  return is_current_from(db, repo, situation, 0);
}

bool is_current_from(store::Db& db, store::RepoId repo, const Situation& situation, std::size_t lowest_layer) {
  return store::repo(db, repo).revision == situation.repo_revision &&
         std::ranges::all_of(std::span(situation.layers).subspan(lowest_layer), [&](const Layer& layer) {
           const auto known = store::known_pull(db, repo, layer.facts.pull.number);
           return known && known->revision == layer.revision;
         });
}

Judgement judge(const Situation& situation, const MergeOptions& options, Instant now) {
  Judgement judgement;
  std::vector<LowerVerdict> verdicts;
  for (const auto& layer : situation.layers) {
    const int number = layer.facts.pull.number;
    const auto its_options = &layer == &situation.own() ? options : options_below(options, number);
    verdicts.push_back({number, evaluate(layer.facts, *situation.policy, its_options, now)});
    judgement.approvers.push_back(verdicts.back().verdict.approvers);
  }
  auto own = std::move(verdicts.back().verdict);
  verdicts.pop_back();
  judgement.verdict = without_facts_about_files(stack_verdict(std::move(own), verdicts), situation);
  for (std::size_t i = 0; i < situation.layers.size(); ++i) {
    if (!judgement.approvers[i].empty())
      judgement.verdict.approvers_in_stack[situation.layers[i].facts.pull.number] = judgement.approvers[i];
  }
  if (const auto gone = options.automatic ? withdrawal(*options.automatic, situation.own().facts, situation.files(),
                                                       situation.policy->settings.merge)
                                          : std::nullopt) {
    judgement.verdict.blockers.push_back(*gone);
  }
  return judgement;
}

}  // namespace mergebot::engine
