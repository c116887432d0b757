#include "engine/features/merge/stack_commands.hpp"

#include <fmt/core.h>

#include <vector>

#include "base/markdown.hpp"
#include "core/merge/messages.hpp"
#include "engine/repo/merges.hpp"
#include "store/merges.hpp"

namespace mergebot::engine {
namespace {

std::vector<int> merges_above(store::Db& db, store::RepoId repo, int pull) {
  const auto own = store::merge_of(db, repo, pull);
  if (own && own->phase == Phase::merged) return {};
  auto above = store::merges_with_pull(db, repo, pull);
  std::erase(above, pull);
  return above;
}

}  // namespace

Effects cancel_merges_above(const Repo& repo, const Transaction& tx, int pull, const std::string& by) {
  Effects said;
  for (const int asked_on : merges_above(tx.db, tx.repo, pull)) {
    const bool landing = apply_event(repo, tx, asked_on, CancelRequested{by}).merge.value().active();
    said.emplace_back(PostComment{
        landing
            ? fmt::format("This PR is landing right now, with #{}. If that does not go through, it will not be "
                          "tried again.",
                          asked_on)
            : messages::merge_cancelled(fmt::format("{} stopped the merge of #{}, which would have landed this PR too.",
                                                    markdown::code(by), asked_on))});
  }
  return said;
}

std::string describe_merges_above(const Repo& repo, int pull) {
  std::string text;
  for (const int asked_on : repo.query(merges_above, pull)) {
    text +=
        fmt::format("\n\nThe merge of #{}, above it in its stack, will land this PR too. `@{} cancel` here stops it.",
                    asked_on, repo.handle());
  }
  return text;
}

}  // namespace mergebot::engine
