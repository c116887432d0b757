#include <algorithm>
#include <catch2/catch.hpp>
#include <map>
#include <random>
#include <set>
#include <string>
#include <utility>

#include "core/queue/lineup.hpp"
#include "core/queue/planner.hpp"

namespace mergebot::queue {
namespace {

/// The changes that one lane holds, in the order in which they were made.
using Content = std::vector<int>;
using Tree = std::map<std::string, Content>;

/// The lineup and the planner among random arrivals, withdrawals, direct pushes and results. The model keeps its own
/// account of what each lane holds, and of which contents CI has judged.
class RandomQueue {
 public:
  RandomQueue(unsigned seed, bool flaky)
      : random_(seed), flaky_(flaky), settings_{.batch_size = 1 + below(10), .parallel = 1 + below(6)} {
    for (int lane = below(5); lane >= 0; --lane) tip_[std::to_string(lane)];
    queue_.failure_rate = below(30) / 100.0;
  }

  void run() {
    for (int steps = 0; arrived_ < 24 || !entries_.empty(); ++steps) {
      REQUIRE(steps < 5000);
      const int dice = below(12);
      if (dice < 2 && arrived_ < 24) arrive();
      if (dice == 2 && below(2) == 0) disturb();
      if (dice > 2) finish_a_run();
      for (int plans = 0; follow_a_plan(); ++plans) REQUIRE(plans < 200);
      const auto running = std::ranges::count(trials_, Result::running, &Trial::result);
      REQUIRE(running <= settings_.parallel);
      REQUIRE((entries_.empty() || running > 0));
    }
  }

  int blames = 0;
  int landings_on_a_moved_tip = 0;

 private:
  int below(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }

  int new_change() {
    const int id = ++changes_;
    auto& lanes = lanes_[id] = {.all = below(8) == 0};
    for (int more = lanes.all ? 0 : 1 + below(4) / 3; more > 0; --more) {
      lanes.names.insert(std::to_string(below(static_cast<int>(tip_.size()))));
    }
    return id;
  }

  void arrive() {
    for (int count = 1 + below(8); count > 0; --count, ++arrived_) {
      const int id = new_change();
      // It is broken by itself, or together with an earlier one in a lane that they share.
      if (below(6) == 0) breaks_with_[id] = id - below(2) * below(5);
      entries_.push_back({.pull = id,
                          .joined_at = Instant(std::chrono::hours(id)),
                          .pulls = {id},
                          .priority = below(3) == 0 ? static_cast<Priority>(below(3)) : Priority::normal,
                          .lanes = lanes_[id]});
    }
  }

  void disturb() {
    if (entries_.empty() || below(3) == 0) {
      tip_ = with(tip_, {{.pull = new_change()}});
    } else if (const auto entry = entries_.begin() + below(static_cast<int>(entries_.size())); below(2) == 0) {
      entries_.erase(entry);
    } else {
      entry->priority = static_cast<Priority>(below(3));
    }
  }

  [[nodiscard]] bool touches(int id, const std::string& lane) const { return lanes_.at(id).overlap({.names = {lane}}); }

  [[nodiscard]] Tree with(Tree tree, const std::vector<Step>& steps) const {
    for (auto& [lane, content] : tree) {
      for (const auto& step : steps) {
        if (touches(step.pull, lane)) content.push_back(step.pull);
      }
    }
    return tree;
  }

  /// The contents of the lanes that the steps touch, each with its name.
  [[nodiscard]] Tree touched(Tree tree, const std::vector<Step>& steps) const {
    std::erase_if(tree, [&](const auto& lane) {
      return std::ranges::none_of(steps, [&](const Step& step) { return touches(step.pull, lane.first); });
    });
    return tree;
  }

  [[nodiscard]] bool broken(const Tree& tree) const {
    return std::ranges::any_of(tree, [&](const auto& lane) {
      return std::ranges::any_of(breaks_with_, [&](const auto& pair) {
        return std::ranges::count(lane.second, pair.first) > 0 && std::ranges::count(lane.second, pair.second) > 0;
      });
    });
  }

  void finish_a_run() {
    if (trials_.empty()) return;
    auto& trial = *(trials_.begin() + below(static_cast<int>(trials_.size())));
    if (trial.result != Result::running) return;
    const auto judged = touched(trees_.at(trial.commit), trial.steps);
    trial.result = broken(judged) || (flaky_ && below(6) == 0) ? Result::failed : Result::passed;
    if (trial.result == Result::passed) passed_.insert(judged.begin(), judged.end());
  }

  void drop(const Trial& trial) {
    REQUIRE(std::erase_if(trials_, [&](const Trial& each) { return each.commit == trial.commit; }) == 1);
  }

  void leave(int id) {
    REQUIRE(std::erase_if(entries_, [&](const Entry& each) { return each.pull == id; }) == 1);
  }

  /// The engine's part, which it plays with git: a candidate goes if its own lanes have changed under it.
  bool drop_outdated(const Lineup& lineup) {
    const auto before = trials_.size();
    for (const auto& trial : lineup.stale) drop(trial);
    for (const auto& [trial, members, steps] : lineup.candidates) {
      if (touched(with(tip_, steps), steps) != touched(trees_.at(trial.commit), steps)) drop(trial);
    }
    return trials_.size() != before;
  }

  bool follow_a_plan() {
    const auto lineup = line_up(queue_, entries_, trials_);
    if (drop_outdated(lineup)) return true;
    const auto next = plan(lineup.line, settings_);
    if (!next.land.empty()) {
      land(lineup, lineup.candidate(next.land.back()));
    } else if (!next.blame.empty()) {
      blame(lineup.candidate(next.blame.back()));
    } else if (!next.drop.empty()) {
      for (const int last : next.drop) drop(lineup.candidate(last).trial);
    } else {
      for (const int last : next.start) start(lineup, last);
    }
    return next != Plan{};
  }

  void land(const Lineup& lineup, const Contender& candidate) {
    tip_ = with(tip_, candidate.steps);
    for (const auto& lane : touched(tip_, candidate.steps)) REQUIRE(passed_.contains(lane));
    for (const int member : candidate.members) {
      const auto& entry = lineup.entry(member);
      leave(entry.pull);
      const auto is_overtaken = [&](const Entry& other) {
        return other.lanes.overlap(entry.lanes) && other.priority >= entry.priority && other.pull < entry.pull;
      };
      REQUIRE(std::ranges::none_of(entries_, is_overtaken));
    }
    if (tip_ != trees_.at(candidate.trial.commit)) ++landings_on_a_moved_tip;
    // No landing costs a candidate in the line its result.
    for (const auto& [trial, members, steps] : line_up(queue_, entries_, trials_).candidates) {
      REQUIRE(touched(with(tip_, steps), steps) == touched(trees_.at(trial.commit), steps));
    }
  }

  void blame(const Contender& candidate) {
    REQUIRE(candidate.steps.size() == 1);
    REQUIRE(candidate.trial.result == Result::failed);
    REQUIRE((flaky_ || (broken(with(tip_, candidate.steps)) && !broken(tip_))));
    leave(candidate.steps.front().pull);
    ++blames;
  }

  void start(const Lineup& lineup, int last) {
    Trial trial{.commit = std::to_string(trees_.size())};
    std::set<int> new_to_ci;
    for (const int member : members_of(lineup.line, last)) {
      trial.steps.push_back({.entry = lineup.entry(member).pull, .pull = lineup.entry(member).pull});
      new_to_ci.insert(lineup.entry(member).pull);
    }
    for (const auto& other : trials_) {
      for (const auto& step : other.steps) new_to_ci.erase(step.pull);
    }
    REQUIRE(std::cmp_less_equal(new_to_ci.size(), settings_.batch_size));
    trees_[trial.commit] = with(tip_, trial.steps);
    trials_.push_back(std::move(trial));
  }

  std::mt19937 random_;
  bool flaky_;
  QueueSettings settings_;
  Queue queue_;
  std::vector<Entry> entries_;
  std::vector<Trial> trials_;
  Tree tip_;
  std::map<Sha, Tree> trees_;
  std::map<int, Lanes> lanes_;
  std::map<int, int> breaks_with_;
  std::set<Tree::value_type> passed_;
  int changes_ = 0;
  int arrived_ = 0;
};

TEST_CASE("within a PR's lanes what lands is exactly what passed, and only culprits are blamed") {
  int blames = 0;
  int landings_on_a_moved_tip = 0;
  for (unsigned seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    RandomQueue life(seed, seed % 2 == 0);
    life.run();
    blames += life.blames;
    landings_on_a_moved_tip += life.landings_on_a_moved_tip;
  }
  CHECK(blames > 200);
  CHECK(landings_on_a_moved_tip > 100);
}

}  // namespace
}  // namespace mergebot::queue
