#include "core/queue/planner.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <string>
#include <utility>

namespace mergebot::queue {
namespace {

using Lengths = std::vector<int>;

constexpr auto green = Result::passed;
constexpr auto red = Result::failed;

Lengths singles(std::size_t count) {
  Lengths entries(count, 1);
  return entries;
}

struct PlanCase {
  std::string name;
  Line line;
  Plan expected;
};

TEST_CASE("what four slots are given to do") {
  const std::vector<PlanCase> cases{
      {"an empty line", {}, {}},
      {"a slot for each", {singles(3)}, {.start = {1, 2, 3}}},
      {"the batch goes last", {singles(7)}, {.start = {1, 2, 3, 7}}},
      {"a long line", {singles(100)}, {.start = {5, 10, 15, 20}}},
      {"rare failures", {singles(100), {}, 0.005}, {.start = {8, 16, 24, 32}}},
      {"frequent failures", {singles(100), {}, 0.5}, {.start = {1, 2, 3, 4}}},
      {"every slot is taken", {singles(9), {{1}, {2}, {3}, {4}}}, {}},
      {"one slot is free", {singles(6), {{1}, {2}, {3}}}, {.start = {6}}},
      {"a later pass lands a running one", {singles(4), {{2}, {4, green}}}, {.land = 4}},
      {"a later pass lands a failed one", {singles(4), {{1, red}, {4, green}}}, {.land = 4}},
      {"the first alone fails", {singles(3), {{1, red}, {2}, {3}}}, {.blame = 1, .drop = {2, 3}}},
      {"one more than a pass fails", {singles(3), {{2, green}, {3, red}}}, {.land = 2, .blame = 3}},
      {"no blame on an unknown base", {singles(3), {{1}, {2, red}, {3}}}, {.drop = {3}}},
      {"a failed batch is split", {singles(20), {{5, red}, {10}}}, {.drop = {10}, .start = {1, 2, 3, 4}}},
      {"a larger one keeps a batch", {singles(8), {{8, red}}}, {.start = {1, 2, 3, 4}}},
      {"a split behind a running one", {singles(9), {{3}, {6, red}}}, {.start = {4, 5}}},
      {"a split behind a pass", {singles(9), {{3, green}, {6, red}}}, {.land = 3, .start = {4, 5}}},
      {"stacks count by their PRs", {{3, 3, 3, 20, 1, 1, 7}, {}, 0.005}, {.start = {1, 2, 3, 4}}},
      {"a stack is not cut to fit", {{1, 1, 1, 3, 3, 3}, {}, 0.005}, {.start = {1, 2, 3, 5}}},
  };
  for (const auto& [name, line, expected] : cases) {
    CAPTURE(name);
    const auto next = plan(line, {});
    CHECK(next.land == expected.land);
    CHECK(next.blame == expected.blame);
    CHECK(next.drop == expected.drop);
    CHECK(next.start == expected.start);
  }
}

TEST_CASE("one slot halves a failed batch") {
  CHECK(plan({singles(8), {{8, red}}}, {.parallel = 1}).start == Lengths{4});
}

TEST_CASE("batches shrink after failures and grow again") {
  double rate = first_failure_rate;
  const int usual = pace_for(rate, {}).batch;
  for (int i = 0; i < 300; ++i) rate = next_failure_rate(rate, i % 2 == 0);
  CHECK(pace_for(rate, {}).batch < usual);
  for (int i = 0; i < 1000; ++i) rate = next_failure_rate(rate, false);
  CHECK(pace_for(rate, {}).batch == QueueSettings{}.batch_size);
}

/// A queue among random arrivals, withdrawals, hotfixes and results. A commit is the list of entries in it, and the
/// model keeps its own account of which commits CI has judged.
class RandomQueue {
 public:
  RandomQueue(unsigned seed, bool flaky)
      : random_(seed), flaky_(flaky), settings_{.batch_size = 1 + below(10), .parallel = 1 + below(6)} {}

  void run() {
    for (int steps = 0; sizes_.size() < 40 || !line_.empty(); ++steps) {
      REQUIRE(steps < 5000);
      const int dice = below(20);
      if (dice < 3 && sizes_.size() < 40) arrive();
      if (dice == 3 && below(3) == 0) disturb();
      if (dice > 3) finish_a_run();
      while (follow(plan(seen(), settings_))) {
      }
      REQUIRE(running() <= settings_.parallel);
      REQUIRE((line_.empty() || running() > 0));
    }
    CHECK(std::ranges::is_sorted(base_));
    CHECK(base_.size() + gone_ == sizes_.size());
  }

  [[nodiscard]] int blames() const { return blames_; }

 private:
  int below(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }

  [[nodiscard]] long running() const {
    return std::ranges::count_if(candidates_, [](const auto& each) { return each.second == Result::running; });
  }

  void arrive() {
    for (int count = 1 + below(8); count > 0; --count) {
      const int id = static_cast<int>(sizes_.size());
      sizes_[id] = below(6) == 0 ? 1 + below(12) : 1;
      // It is broken by itself, or together with an earlier one.
      if (below(7) == 0) breaks_with_[id] = id - below(2) * below(5);
      line_.push_back(id);
    }
  }

  void disturb() {
    if (line_.empty() || below(2) == 0) return candidates_.clear();
    remove(1 + below(static_cast<int>(line_.size())));
  }

  void remove(int position) {
    line_.erase(line_.begin() + position - 1);
    candidates_.erase(candidates_.lower_bound(position), candidates_.end());
    ++gone_;
  }

  [[nodiscard]] Lengths commit_at(int length) const {
    auto commit = base_;
    commit.insert(commit.end(), line_.begin(), line_.begin() + length);
    return commit;
  }

  [[nodiscard]] bool broken(const Lengths& commit) const {
    return std::ranges::any_of(breaks_with_, [&](const auto& pair) {
      return std::ranges::binary_search(commit, pair.first) && std::ranges::binary_search(commit, pair.second);
    });
  }

  void finish_a_run() {
    if (candidates_.empty()) return;
    auto& [length, result] = *std::next(candidates_.begin(), below(static_cast<int>(candidates_.size())));
    if (result != Result::running) return;
    result = broken(commit_at(length)) || (flaky_ && below(6) == 0) ? red : green;
    (result == green ? passed_ : failed_).insert(commit_at(length));
  }

  [[nodiscard]] Line seen() const {
    Line line{.failure_rate = rate_};
    for (const int id : line_) line.entries.push_back(sizes_.at(id));
    for (const auto& [length, result] : candidates_) line.candidates.push_back({length, result});
    return line;
  }

  bool follow(const Plan& next) {
    if (next.blame != 0) {
      REQUIRE(failed_.contains(commit_at(next.blame)));
      REQUIRE((next.blame == 1 || passed_.contains(commit_at(next.blame - 1))));
      REQUIRE((flaky_ || (broken(commit_at(next.blame)) && !broken(commit_at(next.blame - 1)))));
      remove(next.blame);
      rate_ = next_failure_rate(rate_, true);
      ++blames_;
    } else if (next.land != 0) {
      land(next.land);
    } else {
      for (const int length : next.drop) REQUIRE(candidates_.erase(length) == 1);
      for (const int length : next.start) start(length);
    }
    return next != Plan{};
  }

  void land(int length) {
    base_ = commit_at(length);
    REQUIRE(passed_.contains(base_));
    line_.erase(line_.begin(), line_.begin() + length);
    std::map<int, Result> rest;
    for (const auto& [other, result] : candidates_) {
      if (other > length) rest[other - length] = result;
    }
    candidates_ = rest;
  }

  void start(int length) {
    REQUIRE(std::cmp_less_equal(length, line_.size()));
    const auto [added, is_new] = candidates_.emplace(length, Result::running);
    REQUIRE(is_new);
    const int from = added == candidates_.begin() ? 0 : std::prev(added)->first;
    const int pulls = std::accumulate(line_.begin() + from, line_.begin() + length, 0,
                                      [&](int sum, int id) { return sum + sizes_.at(id); });
    REQUIRE((length == from + 1 || pulls <= settings_.batch_size));
  }

  std::mt19937 random_;
  bool flaky_;
  QueueSettings settings_;
  double rate_ = below(30) / 100.0;
  std::map<int, int> sizes_;
  std::map<int, int> breaks_with_;
  Lengths base_;
  Lengths line_;
  std::map<int, Result> candidates_;
  std::set<Lengths> passed_;
  std::set<Lengths> failed_;
  std::size_t gone_ = 0;
  int blames_ = 0;
};

TEST_CASE("whatever happens, the base moves only to passed commits and only culprits are blamed") {
  int blames = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    RandomQueue life(seed, seed % 2 == 0);
    life.run();
    blames += life.blames();
  }
  CHECK(blames > 500);
}

}  // namespace
}  // namespace mergebot::queue
