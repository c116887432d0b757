#pragma once

#include <string>

#include "simulation/books.hpp"

namespace mergebot::simulation {

/// The bot's attempt to land one PR.
struct Attempt {
  int pull = 0;
  Sha head;  // if it goes through the merge API; otherwise the rest is set
  std::string branch;
  Sha commit;
  Sha new_tip;  // where the push leaves the branch
};

struct Entitlement {
  std::string lacking;  // empty if the PR may land
  Sha head;
  std::string base;
  Tick looked = 0;  // when the task that lands it began
  bool forced = false;
  bool by_label = false;
};

/// Judges an attempt at the moment that the bot sends it. Each fact must have held at some time since the writing task
/// last read it, and since the PR's newest stored webhook. A fact that the task did not read must hold now.
[[nodiscard]] Entitlement entitlement_to(const Attempt& attempt, Hub& hub, const Books& books, const Reads& reads);

/// By the default permissions.
[[nodiscard]] bool is_rightful(const Order& order, Hub& hub);
/// Whether the order was given on this PR, or on one that was then stacked on it.
[[nodiscard]] bool reaches_down_to(const Order& order, int pull, Hub& hub);

}  // namespace mergebot::simulation
