#include "engine/landing/commits.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "engine/repo/remote.hpp"
#include "store/proposals.hpp"

namespace mergebot::engine {
namespace {

/// Co-authors are taken from this many of a PR's newest commits.
constexpr int most_commits_read = 1000;

std::vector<SquashedCommit> commits_to_squash(git::Mirror& mirror, const Sha& exclude, const Sha& head) {
  std::vector<SquashedCommit> commits;
  for (auto& commit : mirror.commits_between(exclude, head, most_commits_read)) {
    // Whoever only merged the base in wrote none of the change.
    if (commit.parents.size() == 1)
      commits.push_back({{commit.author.name, commit.author.email}, std::move(commit.message)});
  }
  return commits;
}

/// From the bot's own record, since anybody who can push to the PR could write such a message.
std::optional<ProposedCommits> proposed_commits(const LandingPorts& ports, int pull, const Sha& base_tip) {
  const auto proposal = ports.repo.query(store::proposal_numbered, pull);
  if (!proposal || !ports.mirror.fetch({proposal->head})) return std::nullopt;
  auto commits = commits_to_squash(ports.mirror, base_tip, proposal->head);
  return commits.empty() ? std::nullopt : std::optional(ProposedCommits{proposal->title, std::move(commits)});
}

}  // namespace

bool is_as_proposed(const LandingPorts& ports, const store::Landing& landing) {
  const auto proposed = proposed_commits(ports, landing.pull.number, landing.former_tip);
  return proposed && ports.pulls.pull(landing.pull.number).title == proposed->pull_title &&
         std::ranges::equal(proposed->commits, commits_to_squash(ports.mirror, landing.former_tip, landing.pull.head),
                            {}, &SquashedCommit::message, &SquashedCommit::message);
}

SquashSource squash_source(const LandingPorts& ports, const Layer& layer, const Strings& approvers) {
  const auto& pull = layer.facts.pull;
  SquashSource source{.pull = pull,
                      .pull_url = ports.repo.pull_url(pull.number),
                      .approvers = approvers,
                      .commits = commits_to_squash(ports.mirror, layer.change.merge_base, pull.head),
                      .body_template = ports.repo.settings().merge.message,
                      .proposed = proposed_commits(ports, pull.number, layer.change.placement.base_tip)};
  for (const auto& login : approvers) source.approver_urls.push_back(ports.repo.profile_url(login));
  const auto account = account_of(ports.members, pull.author);
  source.author = commit_author(pull.author, {account.name, account.email}, source.commits);
  return source;
}

Sha write_squashed(const LandingPorts& ports, const Layer& layer, const Strings& approvers, const Sha& parent,
                   Instant time) {
  auto source = squash_source(ports, layer, approvers);
  if (source.proposed) source.author = source.proposed->commits.back().author;
  return ports.mirror.write_commit({.tree = layer.change.tree,
                                    .parents = {parent},
                                    .author = {source.author.name, source.author.email, time},
                                    .committer = ports.repo.signature(time),
                                    .message = squash_message(source).text()});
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
