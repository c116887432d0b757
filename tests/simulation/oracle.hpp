#pragma once

#include <functional>
#include <vector>

#include "simulation/books.hpp"
#include "simulation/entitlement.hpp"
#include "simulation/journal.hpp"

namespace mergebot::simulation {

/// Watches what passes between the bot and the hub, and tells the journal of any broken promise.
class Oracle {
 public:
  /// To be called if the write takes effect.
  using Sequel = std::function<void()>;

  Oracle(Hub& hub, Journal& journal) : hub_(hub), journal_(journal) {}

  void task_begins() { reads_.push_back({hub_.tick, hub_.now()}); }
  void task_ends() { reads_.pop_back(); }
  void read_pull(int number) { reads_.back().pulls[number] = hub_.tick; }
  void read_reviews(int number) { reads_.back().reviews[number] = hub_.tick; }
  void read_ci(const Sha& commit) { reads_.back().ci[commit] = hub_.tick; }
  void read_outages() { reads_.back().outage = hub_.tick; }
  void stored(const Webhook& webhook);

  void reacted_to(std::int64_t comment);
  void replied(const Comment& comment);
  void merged_by_hand(int number);
  void pushed_by_hand(const std::string& branch) { books.bypasses.push_back({branch, hub_.tip(branch)}); }
  void opened(const Pull& backport);

  [[nodiscard]] Sequel sends_merge(const forge::MergeRequest& request);
  /// The sequel comes just before the branch moves.
  [[nodiscard]] Sequel sends_push(const std::string& branch, const Sha& target);

  Books books;

 private:
  void arrives(const Arrival& arrival, const Entitlement& entitlement);
  void record(Arrival arrival);
  void count_landing(const Arrival& arrival, const Entitlement& entitlement);
  void lands_by_push(const Attempt& attempt, const Entitlement& entitlement);
  [[nodiscard]] bool revert_was_ordered(int number) const;
  void reverts(int number, const git::Commit& commit, const std::string& branch, bool ordered);
  void rewrites(const HostedPull& hosted, const Sha& target);

  Hub& hub_;
  Journal& journal_;
  std::vector<Reads> reads_;  // of each running task, the innermost last
};

}  // namespace mergebot::simulation
