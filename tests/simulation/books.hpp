#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simulation/house_rules.hpp"
#include "simulation/hub.hpp"

/// What the oracle writes down. Nothing here comes from the bot's store or its gate.
namespace mergebot::simulation {

enum class Verb { merge, merge_ignoring, merge_forced, cancel, revert, rebase, status, trial };

struct Order {
  Verb verb = Verb::merge;
  int pull = 0;
  std::string by;
  bool rebases = false;
  std::int64_t comment = 0;
  Tick written = 0;
  Instant written_at;
  Tick acknowledged = 0;  // by the bot's reaction

  [[nodiscard]] bool merges() const { return verb <= Verb::merge_forced; }
};

struct Arrival {
  int pull = 0;
  Sha head;
  std::string branch;
  Sha commit;
  bool by_bot = true;
  bool astray = false;  // GitHub merged it into a base that it got after the bot had looked
  Tick reverted = 0;
  Instant reverted_at;
  Sha revert;
  Tick arrived = 0;
  Instant arrived_at;
};

/// A direct push, or a merge by the button.
struct Bypass {
  std::string branch;
  Sha commit;
  int pull = 0;
};

/// Who really wrote a file, and for which PR.
struct Work {
  int pull = 0;
  std::string by;
};

/// A PR's commit that deletes a file of the PR below it.
struct Deletion {
  int pull = 0;
  Sha commit;
  std::string path;
};

/// When one run of a task last read each fact.
struct Reads {
  Tick began = 0;
  Instant began_at;
  std::optional<Tick> outage;
  std::map<int, Tick> pulls;
  std::map<int, Tick> reviews;
  std::map<Sha, Tick> ci;
};

struct Books {
  KeepApprovals keep_approvals = KeepApprovals::writers;
  HouseRules house;
  bool queue = false;
  bool queue_uses_merge_api = false;
  bool paused = false;
  std::vector<Order> orders;
  std::vector<Arrival> arrivals;
  std::vector<Bypass> bypasses;
  Strings notices;
  std::vector<Comment> replies;        // as first posted
  std::map<int, Tick> newest_webhook;  // about each PR, of those that the bot has stored
  std::map<std::string, Work> work;    // by path
  std::vector<Deletion> deletions;
  std::map<int, std::string> base_before_bot;  // of the PRs that the queue has moved to their target
  std::map<Sha, Sha> rebased_from;             // by the bot, back to the head that a person pushed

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
