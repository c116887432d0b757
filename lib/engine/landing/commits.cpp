#include "engine/landing/commits.hpp"

#include <utility>

#include "engine/repo/remote.hpp"

namespace mergebot::engine {
namespace {

/// Co-authors are taken from this many of a PR's newest commits.
constexpr int most_commits_read = 1000;

}  // namespace

SquashSource squash_source(const LandingPorts& ports, const Layer& layer, const Strings& approvers) {
  const auto& pull = layer.facts.pull;
  SquashSource source{.pull = pull, .pull_url = ports.repo.pull_url(pull.number)};
  for (const auto& login : approvers) source.approver_urls.push_back(ports.repo.profile_url(login));
  for (auto& commit : ports.mirror.commits_between(layer.change.merge_base, pull.head, most_commits_read)) {
    // Whoever only merged the base in wrote none of the change.
    if (commit.parents.size() == 1)
      source.commits.push_back({{commit.author.name, commit.author.email}, std::move(commit.message)});
  }
  const auto account = account_of(ports.members, pull.author);
  source.author = commit_author(pull.author, {account.name, account.email}, source.commits);
  return source;
}

Sha write_squashed(const LandingPorts& ports, const Layer& layer, const Strings& approvers, const Sha& parent,
                   Instant time) {
  const auto source = squash_source(ports, layer, approvers);
  const auto message = squash_message(source).text();
  return ports.mirror.write_commit(
      {.tree = layer.change.tree,
       .parents = {parent},
       .author = {source.author.name, source.author.email, time},
       .committer = ports.repo.signature(time),
       .message = ports.repo.settings().queue.enabled ? without_ci_skips(message) : message});
}

store::Landing landing_of_layer(const Situation& situation, std::size_t layer, Instant now) {
  const auto pinned = situation.pinned();
  return {.pull = pinned.at(layer),
          .author = situation.layers.at(layer).facts.pull.author,
          .asked_on = situation.pull().number,
          .stacked_on = layer == 0 ? situation.landed_below : pinned.at(layer - 1).number,
          .branch = situation.target,
          .former_tip = situation.target_tip,
          .time = now};
}

}  // namespace mergebot::engine
