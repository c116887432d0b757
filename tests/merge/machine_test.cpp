#include "core/merge/machine.hpp"

#include <catch2/catch.hpp>

#include "base/overloaded.hpp"

namespace mergebot {
namespace {

using namespace std::chrono_literals;

const Instant asked_at(1'800'000'000'000ms);
const PinnedPull pinned{7, Sha(40, 'a'), "main"};
const Sha landed_commit(40, 'c');

Verdict verdict_with(BlockerKind kind) { return {.blockers = {{kind, "The cause.", "The next step."}}}; }

Merge merge_in(Phase phase) {
  return {.serial = 1,
          .phase = phase,
          .pulls = {pinned},
          .target = "main",
          .requester = "mara",
          .requested_at = asked_at,
          .announced = true};
}

Decision step(const std::optional<Merge>& current, const MergeEvent& event, Duration later = 0s) {
  return decide(current, event, {asked_at + later, {}, "bot"});
}

Assessed assessed(Facts facts, Verdict verdict = {}) { return {1, facts, {pinned}, "main", std::move(verdict)}; }

/// Each effect in a few words; a comment by its first line.
Strings effects_of(const Decision& decision) {
  Strings words;
  for (const auto& effect : decision.effects) {
    words.push_back(
        std::visit(Overloaded{[](const PostComment& comment) { return std::string(split_lines(comment.body).front()); },
                              [](const AddLabels& labels) { return "+" + join(labels.names, " +"); },
                              [](const RemoveLabel& label) { return "-" + label.name; },
                              [](const Audit& audit) { return "audit " + audit.action; },
                              [](const WakeAt& wake) { return "wake " + format_duration(wake.time - asked_at); },
                              [](const ClosePull&) { return std::string("close"); },
                              [](const Recheck&) { return std::string("recheck"); },
                              [](const TryLanding&) { return std::string("try"); },
                              [](const auto&) { return std::string("other"); }},
                   effect));
  }
  return words;
}

const Strings failing{"### Merge failed", "-merging", "audit merge_failed"};

TEST_CASE("a request that can land at once says nothing first") {
  const auto next = step(std::nullopt, MergeRequested{merge_in(Phase::waiting), {}});
  CHECK(next.merge->phase == Phase::waiting);
  CHECK(effects_of(next) == Strings{"+merging", "audit merge_started", "try"});
  CHECK_FALSE(next.land);
}

TEST_CASE("a request that must wait says so once, and sets its deadlines") {
  auto asked = merge_in(Phase::waiting);
  asked.announced = false;
  const auto first = step(std::nullopt, MergeRequested{asked, verdict_with(BlockerKind::check_pending)});
  CHECK(effects_of(first) == Strings{"+merging", "audit merge_started", "### Merge started", "wake 400m"});
  const auto second = step(first.merge, assessed(Facts::fresh, verdict_with(BlockerKind::check_pending)), 2h);
  CHECK(effects_of(second) == Strings{"wake 400m"});
}

TEST_CASE("a refused request leaves a waiting merge as it was") {
  const MergeRequested refused{merge_in(Phase::waiting), verdict_with(BlockerKind::approval)};
  CHECK(step(merge_in(Phase::waiting), refused).merge == merge_in(Phase::waiting));
  CHECK(step(std::nullopt, refused).merge->phase == Phase::failed);
  CHECK(effects_of(step(std::nullopt, refused)) == Strings{"### Merge failed", "audit merge_refused"});
}

TEST_CASE("force replaces a waiting merge, and news of the old one is then ignored") {
  auto forced = merge_in(Phase::waiting);
  forced.options.mode = MergeMode::force;
  const auto next = step(merge_in(Phase::waiting), MergeRequested{forced, {}});
  CHECK(next.merge->serial == 2);
  CHECK(step(next.merge, assessed(Facts::fresh, verdict_with(BlockerKind::check_failed))).merge == next.merge);
  CHECK_FALSE(step(next.merge, assessed(Facts::fresh_on_branch)).land);
}

TEST_CASE("a command whose merge is replaced by an automatic one gets its answer") {
  auto automatic = merge_in(Phase::waiting);
  automatic.pulls[0].head = Sha(40, 'b');
  automatic.options.automatic = AutoTrigger{"automerge", "nico"};
  const MergeRequested request{automatic, {}};
  CHECK(includes(effects_of(step(merge_in(Phase::waiting), request)), "### Merge cancelled"));
  CHECK_FALSE(includes(effects_of(step(automatic, request)), "### Merge cancelled"));
  CHECK_FALSE(includes(effects_of(step(merge_in(Phase::failed), request)), "### Merge cancelled"));

  auto at_former_head = automatic;
  at_former_head.pulls = {pinned};
  at_former_head.announced = GENERATE(true, false);
  CHECK(includes(effects_of(step(at_former_head, request)), "### Merge cancelled") == at_former_head.announced);
}

TEST_CASE("remembered facts neither land nor end a merge") {
  const auto waiting = merge_in(Phase::waiting);
  CHECK(effects_of(step(waiting, assessed(Facts::remembered))) == Strings{"try"});
  CHECK(effects_of(step(waiting, assessed(Facts::remembered, verdict_with(BlockerKind::check_failed)))) ==
        Strings{"recheck"});
  CHECK(effects_of(step(waiting, assessed(Facts::fresh, verdict_with(BlockerKind::check_failed)))) == failing);
  CHECK(step(waiting, assessed(Facts::fresh_on_branch)).land);
}

TEST_CASE("a merge is bound to its heads, its bases and its target") {
  auto now = assessed(Facts::fresh_on_branch);
  SECTION("head") { now.pulls[0].head = Sha(40, 'b'); }
  SECTION("base") { now.pulls[0].base = "release"; }
  SECTION("target") { now.target = "release"; }
  SECTION("stack") { now.pulls.insert(now.pulls.begin(), {6, Sha(40, 'b'), "main"}); }
  const auto next = step(merge_in(Phase::waiting), now);
  CHECK_FALSE(next.land);
  CHECK(effects_of(next) == failing);
}

TEST_CASE("waiting ends at its limits, unless only a pause holds the merge") {
  const auto phase_after = [](BlockerKind kind, Duration waited) {
    return step(merge_in(Phase::waiting), assessed(Facts::fresh, verdict_with(kind)), waited).merge->phase;
  };
  CHECK(phase_after(BlockerKind::check_missing, 59min) == Phase::waiting);
  CHECK(phase_after(BlockerKind::check_missing, 60min) == Phase::failed);
  CHECK(phase_after(BlockerKind::check_pending, 399min) == Phase::waiting);
  CHECK(phase_after(BlockerKind::check_pending, 400min) == Phase::failed);
  CHECK(phase_after(BlockerKind::paused, 1000h) == Phase::waiting);
}

TEST_CASE("a cancel during a landing takes effect only if the landing misses") {
  const auto asked = step(merge_in(Phase::landing), CancelRequested{"nico"}).merge;
  CHECK(asked->phase == Phase::landing);
  CHECK(step(asked, LandingMissed{}).merge->phase == Phase::cancelled);
  CHECK(step(asked, Landed{pinned, "main", landed_commit, true, 7}).merge->phase == Phase::merged);
}

TEST_CASE("a landing is reported once, and the PR lands again only after it is reopened") {
  const Landed landed{pinned, "main", landed_commit, true, 7};
  const auto done = step(merge_in(Phase::landing), landed);
  CHECK(effects_of(done) == Strings{"### Merged", "audit merged", "close", "+Merged", "-Reverted", "-merging"});
  CHECK(step(done.merge, landed).effects.empty());
  CHECK(step(done.merge, MergeRequested{merge_in(Phase::waiting), {}}).merge == done.merge);
  CHECK(step(done.merge, MergeRequested{merge_in(Phase::waiting), {}, true}).merge->active());
}

Decision step_with_queue(const std::optional<Merge>& current, const MergeEvent& event, Duration later = 0s) {
  return decide(current, event, {asked_at + later, {}, "bot", true});
}

Merge queued_merge() {
  return step_with_queue(merge_in(Phase::waiting), assessed(Facts::fresh_on_branch)).merge.value();
}

TEST_CASE("with a queue only a passed candidate or force lands a merge") {
  CHECK(queued_merge().phase == Phase::queued);
  CHECK_FALSE(step_with_queue(queued_merge(), assessed(Facts::fresh_on_branch)).land);
  CHECK_FALSE(step_with_queue(queued_merge(), CandidatePassed{assessed(Facts::fresh)}).land);

  const auto landing = step_with_queue(queued_merge(), CandidatePassed{assessed(Facts::fresh_on_branch)});
  CHECK(landing.land);
  CHECK(step_with_queue(landing.merge, LandingMissed{}).merge == queued_merge());

  auto forced = merge_in(Phase::waiting);
  forced.options.mode = MergeMode::force;
  CHECK(step_with_queue(forced, assessed(Facts::fresh_on_branch)).land);
}

TEST_CASE("what the gate says when a merge's candidate has passed") {
  const auto [kind, phase] = GENERATE(table<BlockerKind, Phase>({{BlockerKind::approval, Phase::failed},
                                                                 {BlockerKind::closed, Phase::cancelled},
                                                                 {BlockerKind::check_pending, Phase::waiting},
                                                                 {BlockerKind::paused, Phase::queued}}));
  const auto next =
      step_with_queue(queued_merge(), CandidatePassed{assessed(Facts::fresh_on_branch, verdict_with(kind))});
  CHECK_FALSE(next.land);
  CHECK(next.merge->phase == phase);
}

TEST_CASE("time in the queue does not count against a merge's limits") {
  const auto pending = assessed(Facts::fresh, verdict_with(BlockerKind::check_pending));
  CHECK(step_with_queue(queued_merge(), pending, 100h).merge == queued_merge());

  const auto out = step(queued_merge(), pending, 100h).merge;
  REQUIRE(out->phase == Phase::waiting);
  CHECK(effects_of(step(out, pending, 106h)) == Strings{"wake 6400m"});
  CHECK(effects_of(step(out, pending, 107h)) == failing);
}

}  // namespace
}  // namespace mergebot
