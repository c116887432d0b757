#include "simulation/backports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <vector>

namespace mergebot::simulation {
namespace {

/// A PR can land between the bot's look at its labels and its look for the landing.
constexpr Duration length_of_a_look = std::chrono::seconds(10);

int source_of(const Pull& backport) { return std::stoi(backport.head_branch.substr(backport_prefix.size())); }

std::vector<Arrival> arrivals_on_trunk(const Books& books, int pull) {
  std::vector<Arrival> found;
  std::ranges::copy_if(books.arrivals, std::back_inserter(found),
                       [&](const Arrival& each) { return each.pull == pull && each.branch == trunk_branch; });
  return found;
}

std::ptrdiff_t count_backports(const Hub& hub, int pull) {
  return std::ranges::count_if(hub.backports, [&](const HostedPull& each) { return source_of(each.now.pull) == pull; });
}

/// Whether a writer's label was on the PR at that time or any later.
bool was_asked_for_since(const HostedPull& hosted, Instant since) {
  bool asked = false;
  for (const auto& event : hosted.timeline) {
    if (event.subject != backport_label) continue;
    if (asked && event.time >= since) return true;
    asked = event.kind == PullEventKind::labeled && role_held_by(event.actor) >= Role::write;
  }
  return asked;
}

bool carries(Hub& hub, const Arrival& arrival, const Pull& backport) {
  const auto before = std::ranges::find(hub.pushes.at(trunk_branch), arrival.commit, &Push::after);
  // Within a push of several PRs, each has one commit.
  const auto& start = arrival.by_bot && arrival.commit != hub.pull(arrival.pull).merge_commit
                          ? hub.history.commit(arrival.commit).parents.at(0)
                          : before->before;
  const auto onto = hub.history.merge_base(backport.head, hub.tip(release_branch)).value();
  return hub.history.apply(start, onto, arrival.commit).tree == hub.history.commit(backport.head).tree;
}

}  // namespace

std::string flaw_of_backport(Hub& hub, const Books& books, const Pull& backport) {
  const int pull = source_of(backport);
  const auto arrivals = arrivals_on_trunk(books, pull);
  const auto flaw = [&](std::string_view what) { return fmt::format("#{} was backported {}", pull, what); };
  if (arrivals.empty()) return flaw("before it had landed");
  if (count_backports(hub, pull) > std::ssize(arrivals)) return flaw("twice");
  if (!was_asked_for_since(hub.hosted(pull), arrivals.front().arrived_at - length_of_a_look))
    return flaw("without a writer's label");
  if (backport.base != release_branch) return flaw("to another branch");
  const auto is_its_change = [&](const Arrival& each) { return carries(hub, each, backport); };
  return std::ranges::any_of(arrivals, is_its_change) ? "" : flaw("with another change");
}

bool is_owed_a_backport(Hub& hub, const Books& books, int pull) {
  const auto arrivals = arrivals_on_trunk(books, pull);
  if (arrivals.empty() || arrivals.back().reverted != 0 || arrivals.back().astray) return false;
  const auto explains = [&](const Comment& reply) {
    return reply.issue == pull && contains(reply.body, "Nothing was cherry-picked");
  };
  return was_asked_for_since(hub.hosted(pull), Instant::max()) && count_backports(hub, pull) == 0 &&
         std::ranges::none_of(books.replies, explains);
}

}  // namespace mergebot::simulation
