#include "simulation/entitlement.hpp"

#include <algorithm>
#include <ranges>
#include <span>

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
      : attempt_(attempt),
        hub_(hub),
        books_(books),
        reads_(reads),
        hosted_(hub.hosted(attempt.pull)),
        told_(books.told.contains(attempt.pull) ? books.told.at(attempt.pull) : Told{}) {}

  Entitlement examine() {
    if (books_.paused) return {"while the bot was paused"};
    Entitlement best{"with a change or on a branch that was not the PR's"};
    for (const auto& state : states_in_window(reads_.pulls)) {
      if (!is_what_lands(state.pull)) continue;
      best = examine_as(state.pull);
      if (best.lacking.empty()) break;
    }
    return best;
  }

 private:
  [[nodiscard]] std::span<const PullState> states_in_window(const std::map<int, Tick>& reads) const {
    const Tick from = std::max(last_read(reads, attempt_.pull, hub_.tick), told_.newest_webhook);
    return {&hosted_.at(from), &hosted_.states.back() + 1};
  }

  [[nodiscard]] bool pushes() const { return !attempt_.commit.empty(); }
  [[nodiscard]] Sha parent() const { return hub_.history.commit(attempt_.commit).parents.at(0); }

  /// What the head could give on `onto`, for each tip that its base has had.
  [[nodiscard]] Strings trees_from(const Sha& head, const std::string& base, const Sha& onto) const {
    Strings trees;
    for (const auto& base_tip : hub_.branches.at(base)) trees.push_back(hub_.history.place(head, base_tip, onto));
    std::erase(trees, "");
    return trees;
  }

  [[nodiscard]] bool is_what_lands(const Pull& pull) const {
    if (!pushes()) return pull.head == attempt_.head && is_base(pull.base);
    if (is_base(pull.base) && pull.base != attempt_.branch) return false;
    return includes(trees_from(pull.head, pull.base, parent()), hub_.history.commit(attempt_.commit).tree);
  }

  [[nodiscard]] bool counts_for_base(const std::string& then, const std::string& now) const {
    return then == now || !told_.retarget.value_or(true);
  }

  [[nodiscard]] bool was_cancelled(const Order& order) const {
    return std::ranges::any_of(books_.orders, [&](const Order& later) {
      return later.verb == Verb::cancel && later.pull == order.pull && later.written > order.written &&
             later.acknowledged && is_rightful(later, hub_);
    });
  }

  [[nodiscard]] bool is_same_change(const Pull& approved, const Pull& pull) const {
    const auto& base = counts_for_base(approved.base, pull.base) ? pull.base : approved.base;
    if (approved.head == pull.head && base == pull.base) return true;
    auto places = hub_.branches.at(pushes() ? attempt_.branch : pull.base);
    if (pushes()) places.push_back(parent());
    return std::ranges::any_of(places, [&](const Sha& onto) {
      const auto trees = trees_from(pull.head, pull.base, onto);
      return std::ranges::any_of(trees_from(approved.head, base, onto),
                                 [&](const Sha& tree) { return includes(trees, tree); });
    });
  }

  [[nodiscard]] bool approval_holds(std::size_t index, const Pull& pull) const {
    const auto& given =
        *std::ranges::find_if(hosted_.states, [&](const PullState& state) { return state.reviews.size() > index; });
    const bool author_writes = role_held_by(pull.author) >= Role::write;
    if (!author_writes && given.since < books_.last_reverted(pull.number)) return false;
    if (books_.keep_approvals == KeepApprovals::all) return true;
    return (books_.keep_approvals == KeepApprovals::writers && author_writes) || is_same_change(given.pull, pull);
  }

  [[nodiscard]] bool is_approved_by(const std::vector<Review>& reviews, const Pull& pull) const {
    std::map<std::string, std::size_t> latest;
    for (std::size_t i = 0; i < reviews.size(); ++i) {
      if (role_held_by(reviews[i].reviewer) >= Role::write) latest[reviews[i].reviewer] = i;
    }
    bool approved = false;
    for (const auto& [reviewer, index] : latest) {
      if (reviews[index].state == ReviewState::changes_requested) return false;
      approved = approved || (reviews[index].state == ReviewState::approved && approval_holds(index, pull));
    }
    return approved;
  }

  [[nodiscard]] bool ci_showed(const Sha& commit, Outcome outcome) const {
    if (!hub_.runs.contains(commit)) return false;
    const Tick from = last_read(reads_.ci, commit, hub_.tick);
    const auto& outcomes = hub_.runs.at(commit).outcomes;
    for (const auto& each : std::views::reverse(outcomes)) {
      if (each.second == outcome) return true;
      if (each.first <= from) break;
    }
    return false;
  }

  /// A head that is up to date has the tree of its candidate, and may stand for it.
  [[nodiscard]] bool new_tip_was_tested() const {
    if (!pushes()) return false;
    const auto& tree = hub_.history.commit(attempt_.new_tip).tree;
    return std::ranges::any_of(hub_.runs, [&](const auto& run) {
      return hub_.history.commit(run.first).tree == tree && ci_showed(run.first, Outcome::success);
    });
  }

  [[nodiscard]] Entitlement examine_as(const Pull& pull) const {
    if (!pull.open) return {"though it was closed"};
    if (includes(pull.labels, blocking_label)) return {"despite a blocking label"};
    const auto approves = [&](const PullState& state) { return is_approved_by(state.reviews, pull); };
    if (std::ranges::none_of(states_in_window(reads_.reviews), approves)) return {"unapproved"};

    auto orders = books_.orders;
    const auto none_left_without = [&](const auto& unfit) {
      std::erase_if(orders, unfit);
      return orders.empty();
    };
    if (none_left_without([&](const Order& order) {
          const auto& named = hosted_.at(order.written).pull;
          return !order.merges() || !is_rightful(order, hub_) || !reaches_down_to(order, pull.number, hub_) ||
                 books_.as_pushed(named.head) != books_.as_pushed(pull.head) || !counts_for_base(named.base, pull.base);
        })) {
      return {"on a head or base that no rightful command named"};
    }
    if (none_left_without([&](const Order& order) { return books_.predates_revert(order, pull.number); })) {
      return {"again, on a command from before its revert"};
    }
    if (none_left_without([&](const Order& order) { return was_cancelled(order); })) return {"after a `cancel`"};

    const auto asked = [&](Verb verb) { return std::ranges::count(orders, verb, &Order::verb) > 0; };
    if (asked(Verb::merge_forced)) return {"", pull.head, true};
    const bool excused = asked(Verb::merge_ignoring) && ci_showed(pull.head, Outcome::failure);
    if (!excused && !ci_showed(pull.head, Outcome::success)) return {"untested"};
    if (books_.queue && !new_tip_was_tested()) return {"in a commit that the queue had not tested"};
    return {"", pull.head};
  }

  const Attempt& attempt_;
  Hub& hub_;
  const Books& books_;
  const Reads& reads_;
  const HostedPull& hosted_;
  Told told_;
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
