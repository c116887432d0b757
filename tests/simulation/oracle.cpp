#include "simulation/oracle.hpp"

#include <algorithm>
#include <utility>

#include "core/model/effect.hpp"
#include "simulation/backports.hpp"
#include "simulation/try_runs.hpp"

namespace mergebot::simulation {
namespace {

/// The N of a title that ends in "(#N)", or 0.
int pull_in_title(const std::string& message) {
  const auto at = message.rfind("(#", message.find('\n'));
  return at == std::string::npos ? 0 : std::stoi(message.substr(at + 2));
}

}  // namespace

void Oracle::stored(const Webhook& webhook) {
  const auto* change = std::get_if<forge::PullChanged>(&webhook.event.what);
  const auto* review = std::get_if<forge::ReviewChanged>(&webhook.event.what);
  if (change == nullptr && review == nullptr) return;
  const auto& pull = change != nullptr ? change->pull : review->pull;
  auto& newest = books.newest_webhook[pull.number];
  // The bot need not look again for the echo of its own label.
  if (change == nullptr || change->label != merging_label) newest = std::max(newest, webhook.tick);
}

void Oracle::reacted_to(std::int64_t comment) {
  const auto order = std::ranges::find(books.orders, comment, &Order::comment);
  if (order == books.orders.end()) return journal_.fail("the bot took a comment for a command");
  if (order->acknowledged == 0) order->acknowledged = hub_.tick;
}

void Oracle::replied(const Comment& comment) {
  // Each reply holds a key of its own, so no two are equal by chance.
  const auto doubles = [&](const Comment& earlier) {
    constexpr std::string_view ci_marker = "<!-- mergebot:ci-status -->";
    return earlier.issue == comment.issue &&
           (earlier.body == comment.body || (contains(earlier.body, ci_marker) && contains(comment.body, ci_marker)));
  };
  if (std::ranges::any_of(books.replies, doubles))
    journal_.fail(fmt::format("a comment on #{} is doubled", comment.issue));
  if (contains(comment.body, "The bot could not")) journal_.fail("the bot met an error: " + one_line(comment.body));
  if (comment.body.starts_with("### Try passed")) {
    journal_.count("tries: passed");
    journal_.fail(flaw_of_passed_try(hub_, comment));
  }
  if (contains(comment.body, "has opened no backport")) journal_.count("backports: refused to a stranger");
  books.replies.push_back(comment);
}

void Oracle::merged_by_hand(int number) {
  const auto& pull = hub_.pull(number);
  record({number, pull.head, pull.base, pull.merge_commit, false});
  books.bypasses.push_back({pull.base, pull.merge_commit, number});
}

void Oracle::opened(const Pull& backport) {
  journal_.note("the bot opens #{} from {}", backport.number, backport.head_branch);
  journal_.count("backports");
  journal_.fail(flaw_of_backport(hub_, books, backport));
}

void Oracle::record(Arrival arrival) {
  arrival.arrived = hub_.tick;
  arrival.arrived_at = hub_.now();
  books.arrivals.push_back(std::move(arrival));
}

void Oracle::arrives(const Arrival& arrival, const Entitlement& entitlement) {
  journal_.note("#{} LANDS on {} as {}", arrival.pull, arrival.branch, short_sha(arrival.commit));
  if (!entitlement.lacking.empty())
    return journal_.fail(fmt::format("#{} landed {}", arrival.pull, entitlement.lacking));
  for (const auto& earlier : books.arrivals) {
    if (earlier.pull == arrival.pull && earlier.reverted == 0 && earlier.branch == arrival.branch &&
        books.as_pushed(earlier.head) == books.as_pushed(arrival.head)) {
      journal_.fail(fmt::format("#{} landed twice", arrival.pull));
    }
  }
  // A PR that was retargeted before the one below it had landed is an ordinary PR, whose diff lacks that file.
  // If a rebase of either has parted their commits, it stays so.
  const auto was_rebased_off = [&](const Arrival& below) {
    const bool had_left = is_base(hub_.hosted(arrival.pull).at(below.arrived).pull.base);
    return (had_left || books.as_pushed(arrival.head) != arrival.head) &&
           !hub_.history.is_ancestor(below.head, arrival.head) && !hub_.history.is_ancestor(below.commit, arrival.head);
  };
  const bool rests_on_lower =
      !is_base(entitlement.base) || std::ranges::any_of(books.arrivals, [&](const Arrival& below) {
        return below.pull == hub_.hosted(arrival.pull).lower && below.reverted == 0 &&
               below.arrived < entitlement.looked && !was_rebased_off(below);
      });
  for (const auto& [pull, commit, path] : books.deletions) {
    // Its author brings the file back by merging in a base that has it.
    const auto head = books.as_pushed(arrival.head);
    const bool deletes =
        pull == arrival.pull && hub_.history.is_ancestor(commit, head) && !hub_.history.files(head).contains(path);
    if (deletes && rests_on_lower && !arrival.astray && hub_.history.files(arrival.commit).contains(path)) {
      journal_.fail(fmt::format("#{} landed and left a file that it deletes", pull));
    }
  }
  record(arrival);
  count_landing(arrival, entitlement);
}

void Oracle::count_landing(const Arrival& arrival, const Entitlement& entitlement) {
  const auto& house = books.house;
  const auto paths = hub_.history.changed_paths(hub_.history.commit(arrival.commit).parents.at(0), arrival.commit);
  const auto is_owned = [&](const std::string& path) { return !house.owners_of(path).empty(); };
  if (house.has_code_owners && std::ranges::any_of(paths, is_owned)) journal_.count("landings: with a code owner");
  if (hub_.hosted(arrival.pull).now.reviews.empty()) journal_.count("landings: unreviewed, by a rule with authors");
  if (house.is_owners) journal_.count("landings: under an owner's locked policy");
  if (house.in_files) journal_.count("landings: under a policy in files");
  if (entitlement.by_label) journal_.count("landings: by a label");
  if (arrival.astray) journal_.count("landings: put on another base by GitHub");
  journal_.count("landings");
  if (entitlement.forced) journal_.count("landings: with a force command");
  if (!books.queue || entitlement.forced) return;
  journal_.count("landings: through the queue");
  if (books.house.has_lanes) journal_.count("landings: through the queue, with lanes");
  if (hub_.pull(arrival.pull).merged) journal_.count("landings: through the queue and the merge API");
  if (books.base_before_bot.contains(arrival.pull)) journal_.count("landings: of a PR that the queue retargeted");
}

Oracle::Sequel Oracle::sends_merge(const forge::MergeRequest& request) {
  const auto entitlement = entitlement_to({request.pull, request.head}, hub_, books, reads_.back());
  return [this, entitlement, number = request.pull] {
    const auto& pull = hub_.pull(number);
    journal_.count("landings: through the merge API");
    arrives({number, pull.head, pull.base, pull.merge_commit, true, pull.base != entitlement.base}, entitlement);
  };
}

void Oracle::lands_by_push(const Attempt& attempt, const Entitlement& entitlement) {
  const auto& hosted = hub_.hosted(attempt.pull);
  if (entitlement.lacking.empty() && !is_base(entitlement.base)) {
    journal_.count("landings: on top of a stack");
    const auto holds_it_up = [&](const Arrival& below) {
      return below.pull == hosted.lower && below.branch == attempt.branch && below.reverted == 0;
    };
    if (std::ranges::none_of(books.arrivals, holds_it_up)) {
      journal_.fail(fmt::format("#{} landed without the PR below it", attempt.pull));
    }
  }
  arrives({attempt.pull, entitlement.head, attempt.branch, attempt.commit}, entitlement);
}

/// Reverting a PR also reverts those that were stacked on it.
bool Oracle::revert_was_ordered(int number) const {
  for (; number != 0; number = hub_.hosted(number).lower) {
    const auto orders_it = [&](const Order& order) {
      return order.verb == Verb::revert && order.pull == number && is_rightful(order, hub_) &&
             !books.predates_revert(order, number);
    };
    const auto must_be_undone = [&](const Arrival& each) {
      return each.pull == number && each.astray && each.reverted == 0;
    };
    if (std::ranges::any_of(books.orders, orders_it) || std::ranges::any_of(books.arrivals, must_be_undone))
      return true;
  }
  return false;
}

void Oracle::reverts(int number, const git::Commit& commit, const std::string& branch, bool ordered) {
  journal_.note("#{} is REVERTED on {} by {}", number, branch, short_sha(commit.id));
  journal_.count("reverts");
  const auto undone = std::ranges::find_if(books.arrivals, [&](const Arrival& arrival) {
    return arrival.pull == number && arrival.branch == branch && contains(commit.message, arrival.commit);
  });
  if (undone == books.arrivals.end())
    return journal_.fail(fmt::format("#{} was reverted where it had not landed", number));
  if (undone->reverted != 0) journal_.fail(fmt::format("#{} was reverted twice", number));
  if (!ordered && !undone->astray)
    journal_.fail(fmt::format("#{} was reverted without a rightful command since its last revert", number));
  undone->reverted = hub_.tick + 1;
  undone->reverted_at = hub_.now();
  undone->revert = commit.id;
}

void Oracle::rewrites(const HostedPull& hosted, const Sha& target) {
  const int number = hosted.now.pull.number;
  const auto former = hub_.tip(hosted.ref);
  journal_.count("rebases");
  books.rebased_from[target] = books.as_pushed(former);
  const auto orders_it = [&](const Order& order) {
    return order.rebases && order.pull == number && is_rightful(order, hub_);
  };
  if (std::ranges::none_of(books.orders, orders_it)) journal_.fail(fmt::format("#{} was rebased unasked", number));
  const auto& kept = hub_.history.files(target);
  const auto base = hub_.history.merge_base(former, target).value();
  for (const auto& path : hub_.history.changed_paths(base, former)) {
    if (path.starts_with(fmt::format("pull-{}/", number)) && !kept.contains(path)) {
      journal_.fail(fmt::format("rebasing #{} lost {}", number, path));
    }
  }
}

Oracle::Sequel Oracle::sends_push(const std::string& branch, const Sha& target) {
  if (branch.starts_with(try_prefix) && !target.empty()) journal_.fail(flaw_of_try(hub_, books, branch, target));
  if (is_candidate(branch) || branch.starts_with(backport_prefix)) return [] {};
  const auto owner = std::ranges::find(hub_.pulls, branch, &HostedPull::ref);
  if (owner != hub_.pulls.end() && !target.empty())
    return [this, &hosted = *owner, target] { rewrites(hosted, target); };
  if (!is_base(branch) || target.empty()) return [this, branch] { journal_.fail("the bot wrote to " + branch); };

  std::vector<Sequel> steps;
  for (const auto& commit : hub_.history.between(hub_.tip(branch), target)) {
    const int number = pull_in_title(commit.message);
    if (number == 0) {
      steps.emplace_back([this] { journal_.fail("the bot pushed a commit of no PR"); });
    } else if (commit.message.starts_with("Revert")) {
      steps.emplace_back([=, this, ordered = revert_was_ordered(number)] { reverts(number, commit, branch, ordered); });
    } else {
      const Attempt attempt{number, "", branch, commit.id, target};
      steps.emplace_back([this, attempt, entitlement = entitlement_to(attempt, hub_, books, reads_.back())] {
        lands_by_push(attempt, entitlement);
      });
    }
  }
  return [this, steps, branch, target] {
    if (!hub_.history.is_ancestor(hub_.tip(branch), target)) journal_.fail("the bot rewrote " + branch);
    // An earlier push that arrived late may have brought the first of them.
    const auto news = std::min(steps.size(), hub_.history.between(hub_.tip(branch), target).size());
    for (auto step = steps.end() - news; step != steps.end(); ++step) (*step)();
  };
}

}  // namespace mergebot::simulation
