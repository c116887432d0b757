#include "core/queue/planner.hpp"

#include <catch2/catch.hpp>
#include <string>
#include <string_view>

namespace mergebot::queue {
namespace {

constexpr auto green = Result::passed;
constexpr auto red = Result::failed;

std::vector<LineEntry> singles(std::size_t count) { return std::vector<LineEntry>(count); }

std::vector<LineEntry> stacks_of(const std::vector<int>& sizes) {
  auto entries = singles(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) entries[i].pulls = sizes[i];
  return entries;
}

/// A letter from `a` to `f` is an entry in that lane, of high priority if it is a capital. `*` is in every lane.
Line in_lanes(std::string_view letters, std::vector<Candidate> candidates = {}) {
  Line line{.candidates = std::move(candidates), .lanes = 6};
  for (const char letter : letters) {
    const bool high = letter >= 'A' && letter <= 'F';
    line.entries.push_back({1, letter == '*' ? std::vector{0, 1, 2, 3, 4, 5} : std::vector{letter - (high ? 'A' : 'a')},
                            high ? Priority::high : Priority::normal});
  }
  return line;
}

struct PlanCase {
  std::string name;
  Line line;
  Plan expected;
};

void check_plans(const std::vector<PlanCase>& cases) {
  for (const auto& [name, line, expected] : cases) {
    CAPTURE(name);
    const auto next = plan(line, {});
    CHECK(next.land == expected.land);
    CHECK(next.blame == expected.blame);
    CHECK(next.drop == expected.drop);
    CHECK(next.start == expected.start);
  }
}

TEST_CASE("what four slots are given to do") {
  check_plans({
      {"an empty line", {}, {}},
      {"a slot for each", {singles(3)}, {.start = {1, 2, 3}}},
      {"the batch goes last", {singles(7)}, {.start = {1, 2, 3, 7}}},
      {"a long line", {singles(100)}, {.start = {5, 10, 15, 20}}},
      {"rare failures", {singles(100), {}, 0.005}, {.start = {8, 16, 24, 32}}},
      {"frequent failures", {singles(100), {}, 0.5}, {.start = {1, 2, 3, 4}}},
      {"every slot is taken", {singles(9), {{1}, {2}, {3}, {4}}}, {}},
      {"one slot is free", {singles(6), {{1}, {2}, {3}}}, {.start = {6}}},
      {"a slot is in other use", {.entries = singles(4), .slots_in_other_use = 1}, {.start = {1, 2, 4}}},
      {"a later pass lands a running one", {singles(4), {{2}, {4, green}}}, {.land = {4}}},
      {"a later pass lands a failed one", {singles(4), {{1, red}, {4, green}}}, {.land = {4}}},
      {"the first alone fails", {singles(3), {{1, red}, {2}, {3}}}, {.blame = {1}, .drop = {2, 3}}},
      {"one more than a pass fails", {singles(3), {{2, green}, {3, red}}}, {.land = {2}, .blame = {3}}},
      {"no blame on an unknown base", {singles(3), {{1}, {2, red}, {3}}}, {.drop = {3}}},
      {"a failed batch is split", {singles(20), {{5, red}, {10}}}, {.drop = {10}, .start = {1, 2, 3, 4}}},
      {"a larger one keeps a batch", {singles(8), {{8, red}}}, {.start = {1, 2, 3, 4}}},
      {"a split behind a running one", {singles(9), {{3}, {6, red}}}, {.start = {4, 5}}},
      {"a split behind a pass", {singles(9), {{3, green}, {6, red}}}, {.land = {3}, .start = {4, 5}}},
      {"stacks count by their PRs", {stacks_of({3, 3, 3, 20, 1, 1, 7}), {}, 0.005}, {.start = {1, 2, 3, 4}}},
      {"a stack is not cut to fit", {stacks_of({1, 1, 1, 3, 3, 3}), {}, 0.005}, {.start = {1, 2, 3, 5}}},
  });
}

TEST_CASE("lanes share the slots, and priorities go first") {
  check_plans({
      {"each lane gets a slot", in_lanes("aaaabbcd"), {.start = {4, 6, 7, 8}}},
      {"the oldest lanes go first", in_lanes("abcdef"), {.start = {1, 2, 3, 4}}},
      {"spare slots go to a busy lane", in_lanes("aaaab"), {.start = {1, 2, 4, 5}}},
      {"a failure stays in its lane", in_lanes("abab", {{1, red}, {2}, {3}, {4}}), {.blame = {1}, .drop = {3}}},
      {"lanes land apart", in_lanes("abc", {{1, green}, {2}, {3, green}}), {.land = {1, 3}}},
      {"an entry in every lane lands those ahead", in_lanes("ab*", {{1}, {2}, {3, green}}), {.land = {3}}},
      {"and is not blamed for them", in_lanes("ab*", {{1, green}, {3, red}}), {.land = {1}, .start = {2}}},
      {"a new lane takes a slot that ran ahead", in_lanes("aaaab", {{1}, {2}, {3}, {4}}), {.drop = {4}}},
      {"and then uses it", in_lanes("aaaab", {{1}, {2}, {3}}), {.start = {5}}},
      {"but takes no lane's only slot", in_lanes("abcde", {{1}, {2}, {3}, {4}}), {}},
      {"a hotfix does", in_lanes("Eabcd", {{2}, {3}, {4}, {5}}), {.drop = {5}}},
      {"a hotfix is in no batch with others", in_lanes("Aaaaaaaaaaaaaaaaaaaaaaaa"), {.start = {1, 6, 11, 16}}},
  });
}

TEST_CASE("a candidate holds what its last entry follows") {
  CHECK(members_of(in_lanes("abab"), 4) == Positions{2, 4});
  CHECK(members_of(in_lanes("ab*ab"), 5) == Positions{1, 2, 3, 5});
}

TEST_CASE("one slot halves a failed batch") {
  CHECK(plan({singles(8), {{8, red}}}, {.parallel = 1}).start == Positions{4});
}

TEST_CASE("batches shrink after failures and grow again") {
  double rate = first_failure_rate;
  const int usual = pace_for(rate, 4, 8).batch;
  for (int i = 0; i < 300; ++i) rate = next_failure_rate(rate, i % 2 == 0);
  CHECK(pace_for(rate, 4, 8).batch < usual);
  for (int i = 0; i < 1000; ++i) rate = next_failure_rate(rate, false);
  CHECK(pace_for(rate, 4, 8).batch == 8);
}

}  // namespace
}  // namespace mergebot::queue
