#include <catch2/catch.hpp>
#include <random>

#include "core/merge/machine.hpp"

namespace mergebot {
namespace {

/// One PR among random people, CI and faults. The model keeps its own account of what was asked for and what was
/// judged, so it never relies on the state machine's bookkeeping.
class RandomLife {
 public:
  explicit RandomLife(unsigned seed) : random_(seed) {}

  void step() {
    now_ += std::chrono::minutes(below(20));
    switch (below(16)) {
      case 0: pull_.head = Sha(40, static_cast<char>('a' + below(3))); break;
      case 1: pull_.base = below(4) == 0 ? "release" : "main"; break;
      case 2:
      case 3: request(); break;
      case 4: cancel(); break;
      case 5: apply(LandingMissed{}); break;
      case 6: apply(MergeBroke{serial() - below(4), "It broke."}); break;
      case 7: finish_landing(); break;
      case 8: queue_enabled_ = queue_enabled_ != (below(3) == 0); break;
      case 9: apply(Placed{serial() - below(2), {1, 1}}); break;
      case 10:
      case 11: assess(true); break;
      default: assess(false);
    }
  }

  [[nodiscard]] int landings() const { return landings_; }
  [[nodiscard]] int queue_landings() const { return queue_landings_; }

 private:
  int below(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }
  [[nodiscard]] std::int64_t serial() const { return merge_ ? merge_->serial : 0; }

  Verdict random_verdict() {
    Verdict verdict;
    while (below(5) < 2)
      verdict.blockers.push_back(
          {static_cast<BlockerKind>(below(static_cast<int>(BlockerKind::paused) + 1)), "Cause."});
    return verdict;
  }

  void request() {
    const auto verdict = random_verdict();
    const auto mode = static_cast<MergeMode>(below(4));
    if (verdict.readiness() != Readiness::blocked && !in_flight()) {
      wanted_ = pull_;
      forced_ = mode == MergeMode::force;
    }
    apply(MergeRequested{{.pulls = {pull_}, .target = pull_.base, .options = {mode}}, verdict});
  }

  void cancel() {
    wanted_.reset();
    apply(CancelRequested{"nico"});
  }

  void assess(bool candidate_passed) {
    const Assessed assessed{
        serial() - (below(5) == 0 ? 1 : 0), static_cast<Facts>(below(3)), {pull_}, pull_.base, random_verdict()};
    const auto serial_before = serial();
    const bool was_in_flight = in_flight();
    const auto phase_before = merge_ ? merge_->phase : Phase::failed;
    const bool lands = apply(candidate_passed ? MergeEvent(CandidatePassed{assessed}) : assessed).land;
    const bool joined = merge_ && merge_->phase == Phase::queued && phase_before != Phase::queued;
    if (!lands && !joined) return;
    REQUIRE(assessed.verdict.blockers.empty());
    REQUIRE(assessed.facts == Facts::fresh_on_branch);
    REQUIRE(assessed.serial == serial_before);
    REQUIRE(wanted_ == pull_);
    REQUIRE_FALSE(was_in_flight);
    REQUIRE_FALSE(on_branch_);
    if (joined) {
      REQUIRE((queue_enabled_ && !forced_));
      return;
    }
    REQUIRE((candidate_passed ? phase_before == Phase::queued : forced_ || !queue_enabled_));
    queue_landings_ += candidate_passed ? 1 : 0;
    pushed_ = pull_;
  }

  /// Even after the merge has ended, since a push can get through late.
  void finish_landing() {
    if (on_branch_ && below(2) == 0) {
      on_branch_ = false;
      apply(LandingReverted{});
    } else if (pushed_) {
      on_branch_ = true;
      apply(Landed{*pushed_, pushed_->base, std::to_string(++landings_), true, pushed_->number});
      pushed_.reset();
      wanted_.reset();
    }
  }

  [[nodiscard]] bool in_flight() const { return merge_ && merge_->phase == Phase::landing; }

  Decision apply(const MergeEvent& event) {
    const bool was_active = merge_ && merge_->active();
    auto decision = decide(merge_, event, {now_, {}, "bot", queue_enabled_});
    merge_ = decision.merge;
    bool answered = false;
    for (const auto& effect : decision.effects) {
      if (const auto* added = std::get_if<AddLabels>(&effect)) labelled_ |= includes(added->names, merging_label);
      if (const auto* removed = std::get_if<RemoveLabel>(&effect)) labelled_ &= removed->name != merging_label;
      answered |= std::holds_alternative<PostComment>(effect);
    }
    const bool active = merge_ && merge_->active();
    const bool judged = std::holds_alternative<Assessed>(event) || std::holds_alternative<CandidatePassed>(event);
    if (decision.land && !judged) FAIL("it lands without a verdict");
    if (active && !in_flight() && merge_->in_queue() != (merge_->phase == Phase::queued))
      FAIL("it is half in the queue");
    if (labelled_ != active) FAIL("the label `merging` does not follow the merge");
    if (was_active && !active && !answered) FAIL("a merge ended without a word");
    return decision;
  }

  std::mt19937 random_;
  Instant now_;
  PinnedPull pull_{1, Sha(40, 'a'), "main"};
  std::optional<Merge> merge_;
  std::optional<PinnedPull> wanted_;
  std::optional<PinnedPull> pushed_;
  bool on_branch_ = false;
  bool labelled_ = false;
  bool queue_enabled_ = false;
  bool forced_ = false;
  int landings_ = 0;
  int queue_landings_ = 0;
};

TEST_CASE("whatever happens, nothing lands without a fresh passing verdict on the head that was asked for") {
  int landings = 0;
  int queue_landings = 0;
  for (unsigned seed = 0; seed < 500; ++seed) {
    CAPTURE(seed);
    RandomLife life(seed);
    for (int step = 0; step < 400; ++step) life.step();
    landings += life.landings();
    queue_landings += life.queue_landings();
  }
  // A machine that never lands would pass all of the above.
  CHECK(landings > 300);
  CHECK(queue_landings > 30);
}

}  // namespace
}  // namespace mergebot
