#include "simulation/entitlement.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "simulation/queue_lanes.hpp"
#include "simulation/what_ran.hpp"
#include "simulation/who_saw.hpp"

namespace mergebot::simulation {
namespace {

template <typename Key>
Tick last_read(const std::map<Key, Tick>& reads, const Key& key, Tick now) {
  const auto found = reads.find(key);
  return found == reads.end() ? now : found->second;
}

class Examiner {
 public:
  Examiner(const Attempt& attempt, Hub& hub, const Books& books, const Reads& reads)
      : attempt_(attempt), hub_(hub), books_(books), reads_(reads), hosted_(hub.hosted(attempt.pull)) {}

  Entitlement examine() {
    if (books_.paused) return {"while the bot was paused"};
    if (const auto since = hub_.policy_broken_since; since && *since <= reads_.began)
      return {"while the policy was broken"};
    Entitlement best{"with a change or on a branch that was not the PR's"};
    for (const auto& state : states_in_window(reads_.pulls)) {
      if (!is_what_lands(state.pull)) continue;
      best = examine_as(state.pull);
      if (!best.lacking.empty() && books_.base_before_bot.contains(attempt_.pull))
        best = examine_as_stacked(state.pull);
      if (best.lacking.empty()) break;
    }
    return best;
  }

 private:
  [[nodiscard]] std::span<const PullState> states_in_window(const std::map<int, Tick>& reads) const {
    const Tick from =
        std::max(last_read(reads, attempt_.pull, hub_.tick), last_read(books_.newest_webhook, attempt_.pull, 0));
    return {&hosted_.at(from), &hosted_.states.back() + 1};
  }

  [[nodiscard]] bool pushes() const { return !attempt_.commit.empty(); }
  [[nodiscard]] Sha parent() const { return hub_.history.commit(attempt_.commit).parents.at(0); }

  [[nodiscard]] bool is_what_lands(const Pull& pull) const {
    if (!pushes()) return pull.head == attempt_.head && is_base(pull.base);
    if (is_base(pull.base) && pull.base != attempt_.branch) return false;
    return includes(trees_from(hub_, books_, pull, parent()), hub_.history.commit(attempt_.commit).tree);
  }

  [[nodiscard]] bool was_cancelled(const Order& order) const {
    return std::ranges::any_of(books_.orders, [&](const Order& later) {
      return later.verb == Verb::cancel && (later.pull == order.pull || later.pull == attempt_.pull) &&
             later.written > order.written && later.acknowledged != 0 && is_rightful(later, hub_);
    });
  }

  /// What `lack_at` says of the present, unless it found nothing lacking at some tick since the commit's CI was read.
  template <typename Lack>
  [[nodiscard]] std::string lack_since_ci_was_read(const Sha& commit, Lack lack_at) const {
    std::string lack;
    for (Tick tick = last_read(reads_.ci, commit, hub_.tick); tick <= hub_.tick; ++tick) {
      lack = lack_at(tick);
      if (lack.empty()) break;
    }
    return lack;
  }

  [[nodiscard]] bool is_as_tested(const Sha& tested, const Sha& result, const Sha& before, const Sha& after) const {
    const auto& history = hub_.history;
    if (!books_.house.has_lanes) return history.changed_paths(tested, result).empty();
    return same_in_lanes_of(history.changed_paths(before, after), history, tested, result);
  }

  /// The base that the bot saw, unless it has since moved the PR off a stack itself.
  [[nodiscard]] const std::string& merge_api_base(const Pull& pull) const {
    return is_base(pull.base) ? pull.base : hosted_.now.pull.base;
  }

  /// The merge API cannot be told which tip to expect, so it may meet any since the task began.
  [[nodiscard]] Strings tips_since_task_began(const std::string& base) const {
    Strings tips{hub_.tip(base)};
    for (const auto& push : hub_.pushes.at(base)) {
      if (!push.before.empty() && push.time + std::chrono::seconds(1) > reads_.began_at) tips.push_back(push.before);
    }
    return tips;
  }

  /// The merge API takes a candidate's PRs one by one, so there any of its commits will do.
  [[nodiscard]] bool leads_to_what_lands(const Sha& tested, const Pull& pull) const {
    auto& history = hub_.history;
    if (pushes() && is_as_tested(tested, attempt_.new_tip, parent(), attempt_.commit)) return true;
    if (pushes() && !books_.queue_uses_merge_api) return false;
    return std::ranges::any_of(history.ancestors(tested), [&](const Sha& step) {
      if (pushes()) return is_as_tested(step, attempt_.commit, parent(), attempt_.commit);
      return std::ranges::any_of(tips_since_task_began(merge_api_base(pull)), [&](const Sha& tip) {
        const auto tree = history.place(pull.head, tip, tip);
        return !tree.empty() && is_as_tested(step, tree, tip, tree);
      });
    });
  }

  /// A head that is up to date has the tree of its candidate, and may stand for it.
  [[nodiscard]] bool queue_tested_it(const Pull& pull) const {
    return std::ranges::any_of(hub_.actions.runs, [&](const HostedRun& hosted) {
      const auto& tested = hosted.run.head;
      const auto lack_at = [&](Tick tick) { return tree_had_passed(hub_, tested, tick) ? "" : "a pass"; };
      return leads_to_what_lands(tested, pull) && lack_since_ci_was_read(tested, lack_at).empty();
    });
  }

  /// `-i` covers what had failed, on this PR, by the time that the bot took it up.
  [[nodiscard]] bool ignores(const Order& order, const std::string& workflow, const std::string& job) const {
    if (order.verb != Verb::merge_ignoring) return false;
    if (workflow == mandatory_workflow && role_held_by(order.by) < Role::maintain) return false;
    const Tick until = order.acknowledged == 0 ? hub_.tick : order.acknowledged;
    return std::ranges::any_of(hosted_.states, [&](const PullState& state) {
      return books_.as_pushed(state.pull.head) == books_.as_pushed(hosted_.at(order.written).pull.head) &&
             job_had_failed(hub_, state.pull.head, workflow, job, until);
    });
  }

  /// On this PR or on one above it, by a writer, and since that one's last revert.
  [[nodiscard]] bool is_wanted_by_label() const {
    return books_.house.merges_by_label && std::ranges::any_of(hub_.pulls, [&](const HostedPull& asker) {
             const int number = asker.now.pull.number;
             const std::span window(&asker.at(reads_.began), &asker.states.back() + 1);
             return std::ranges::any_of(window, [&](const PullState& state) {
               return includes(state.pull.labels, auto_label) && role_held_by(state.labelled_by) >= Role::write &&
                      !books_.predates_revert({.written_at = state.labelled_at}, number) &&
                      reaches_down_to({.pull = number, .written = state.since}, attempt_.pull, hub_);
             });
           });
  }

  [[nodiscard]] bool was_frozen_throughout() const {
    const auto& house = books_.house;
    const bool outage = hub_.outage.open && hub_.outage_since <= reads_.outage.value_or(hub_.tick);
    return outage || (house.frozen_at(reads_.began_at) && house.frozen_at(hub_.now()));
  }

  [[nodiscard]] std::string lack_of_review(const Pull& pull) const {
    const auto destination = pushes() ? Destination{attempt_.branch, parent()} : Destination{merge_api_base(pull)};
    std::string lack;
    for (const auto& state : states_in_window(reads_.reviews)) {
      lack = lack_of_approval(hub_, books_, pull, state, destination);
      if (lack.empty()) break;
    }
    return lack;
  }

  /// The queue's own retarget neither earns a PR anything nor costs it anything.
  [[nodiscard]] Entitlement examine_as_stacked(Pull pull) const {
    const auto target = std::exchange(pull.base, books_.base_before_bot.at(pull.number));
    auto found = examine_as(pull);
    found.base = target;
    return found;
  }

  [[nodiscard]] Entitlement examine_as(const Pull& pull) const {
    if (!pull.open) return {"though it was closed"};
    if (pull.draft) return {"as a draft"};
    if (includes(pull.labels, blocking_label)) return {"despite a blocking label"};
    if (auto lack = lack_of_review(pull); !lack.empty()) return {std::move(lack)};

    auto orders = books_.orders;
    const auto none_left_without = [&](const auto& unfit) {
      std::erase_if(orders, unfit);
      return orders.empty();
    };
    std::string unasked;
    if (none_left_without([&](const Order& order) {
          const auto& named = hosted_.at(order.written).pull;
          return !order.merges() || !is_rightful(order, hub_) || !reaches_down_to(order, pull.number, hub_) ||
                 books_.as_pushed(named.head) != books_.as_pushed(pull.head) || named.base != pull.base;
        })) {
      unasked = "on a head or base that no rightful command named";
    } else if (none_left_without([&](const Order& order) { return books_.predates_revert(order, pull.number); })) {
      unasked = "again, on a command from before its revert";
    } else if (none_left_without([&](const Order& order) { return was_cancelled(order); })) {
      unasked = "after a `cancel`";
    }
    if (!unasked.empty() && !is_wanted_by_label()) return {std::move(unasked)};
    Entitlement granted{.head = pull.head, .base = pull.base, .looked = reads_.began, .by_label = !unasked.empty()};
    granted.forced = std::ranges::count(orders, Verb::merge_forced, &Order::verb) > 0;
    if (granted.forced) return granted;
    if (was_frozen_throughout()) return {"during a freeze"};

    const Excuse excuse = [&](const std::string& workflow, const std::string& job) {
      return std::ranges::any_of(orders, [&](const Order& order) { return ignores(order, workflow, job); });
    };
    auto lack = lack_since_ci_was_read(pull.head, [&](Tick tick) { return lack_of_testing(hub_, pull, tick, excuse); });
    if (!lack.empty()) return {std::move(lack)};
    if (books_.queue && !queue_tested_it(pull)) return {"in a commit that the queue had not tested"};
    return granted;
  }

  const Attempt& attempt_;
  Hub& hub_;
  const Books& books_;
  const Reads& reads_;
  const HostedPull& hosted_;
};

}  // namespace

Entitlement entitlement_to(const Attempt& attempt, Hub& hub, const Books& books, const Reads& reads) {
  return Examiner(attempt, hub, books, reads).examine();
}

bool is_rightful(const Order& order, Hub& hub) {
  const auto role = role_held_by(order.by);
  switch (order.verb) {
    case Verb::status: return true;
    case Verb::merge_forced: return role >= Role::maintain;
    case Verb::merge_ignoring:
    case Verb::trial:
    case Verb::revert: return role >= Role::write;
    default: return role >= Role::write || order.by == hub.pull(order.pull).author;
  }
}

bool reaches_down_to(const Order& order, int pull, Hub& hub) {
  for (int number = order.pull; number != pull; number = hub.hosted(number).lower) {
    if (is_base(hub.hosted(number).at(order.written).pull.base)) return false;
  }
  return true;
}

}  // namespace mergebot::simulation
