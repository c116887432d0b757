#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simulation/hub.hpp"

/// What the oracle writes down. Nothing here comes from the bot's store or its gate.
namespace mergebot::simulation {

enum class Verb { merge, merge_ignoring, merge_forced, cancel, revert, rebase, status };

struct Order {
  Verb verb = Verb::merge;
  int pull = 0;
  std::string by;
  bool rebases = false;
  std::int64_t comment = 0;
  Tick written = 0;
  Instant written_at;
  bool acknowledged = false;  // by the bot's reaction

  [[nodiscard]] bool merges() const { return verb <= Verb::merge_forced; }
};

struct Arrival {
  int pull = 0;
  Sha head;
  std::string branch;
  Sha commit;
  bool by_bot = true;
  Tick reverted = 0;
  Instant reverted_at;
};

/// What GitHub has told the bot about one PR.
struct Told {
  Tick newest_webhook = 0;
  bool first_base = false;  // by a webhook
  /// Settled when the bot is first shown the second base: could it tell that there had been another?
  std::optional<bool> retarget;
};

/// When one run of a task last read each fact.
struct Reads {
  std::map<int, Tick> pulls;
  std::map<int, Tick> reviews;
  std::map<Sha, Tick> ci;
};

struct Books {
  KeepApprovals keep_approvals = KeepApprovals::writers;
  bool queue = false;
  bool paused = false;
  std::vector<Order> orders;
  std::vector<Arrival> arrivals;
  std::vector<Comment> replies;  // as first posted
  std::map<int, Told> told;
  std::map<Sha, Sha> rebased_from;  // by the bot, back to the head that a person pushed

  [[nodiscard]] Sha as_pushed(const Sha& head) const {
    const auto found = rebased_from.find(head);
    return found == rebased_from.end() ? head : found->second;
  }

  /// GitHub's times are whole seconds, and the second of the revert itself is in time.
  [[nodiscard]] bool predates_revert(const Order& order, int pull) const {
    return std::ranges::any_of(arrivals, [&](const Arrival& arrival) {
      return arrival.pull == pull && order.written_at < arrival.reverted_at;
    });
  }

  /// 0 if it never was.
  [[nodiscard]] Tick last_reverted(int pull) const {
    Tick last = 0;
    for (const auto& arrival : arrivals) {
      if (arrival.pull == pull && arrival.reverted > last) last = arrival.reverted;
    }
    return last;
  }
};

}  // namespace mergebot::simulation
