#include "core/merge/machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/markdown.hpp"
#include "core/merge/messages.hpp"
#include "core/merge/patience.hpp"

namespace mergebot {
namespace {

using Current = std::optional<Merge>;

std::string causes_of(const Verdict& verdict) { return join(mapped(verdict.blockers, &Blocker::cause), "\n"); }

Decision only_say(const Current& current, std::string text) { return {current, {PostComment{std::move(text)}}}; }

Decision end_failed(Merge merge, const std::string& why) {
  merge.phase = Phase::failed;
  return {std::move(merge),
          {PostComment{messages::merge_failed(why)}, RemoveLabel{std::string(merging_label)},
           Audit{"", "merge_failed", why}}};
}

/// A merge that nobody was told of ends without a word, unless somebody stops it.
Decision end_cancelled(Merge merge, const std::string& by, const std::string& why) {
  merge.phase = Phase::cancelled;
  merge.cancelled_by = by;
  Effects effects{RemoveLabel{std::string(merging_label)}, Audit{by, "merge_cancelled", why}};
  if (!merge.options.automatic || merge.announced || !by.empty())
    effects.insert(effects.begin(), PostComment{messages::merge_cancelled(why)});
  return {std::move(merge), std::move(effects)};
}

Decision cancel_for(const Merge& merge, const std::string& by, const Circumstances& around) {
  return end_cancelled(merge, by,
                       fmt::format("Stopped by {}. {}", markdown::code(by), messages::say_merge_again(around.handle)));
}

Strings ci_labels(const Circumstances& around) { return keys_in(around.settings.start_ci); }

/// `merge -w` must not start CI that a plain `merge` could not start yet.
bool may_start_ci(const Verdict& verdict) { return may_go_on({}, verdict); }

/// A review comes unasked, and while anything else is awaited so may a label or an edit.
bool needs_a_person(const Verdict& verdict) {
  using enum BlockerKind;
  return blocked_by(verdict, check_failed) || blocked_by(verdict, workflow_approval) ||
         std::ranges::all_of(verdict.blockers, [](const Blocker& each) {
           return each.kind == title || each.kind == missing_label || each.kind == submodule ||
                  each.kind == check_too_old;
         });
}

Decision keep_waiting(Merge merge, const Verdict& verdict, const Circumstances& around) {
  Effects effects;
  const bool worth_a_word = !merge.options.automatic || needs_a_person(verdict);
  if (worth_a_word && !std::exchange(merge.announced, true)) {
    effects.emplace_back(PostComment{messages::merge_started(merge, verdict, around.handle)});
  }
  if (may_start_ci(verdict) && std::exchange(merge.owes_ci_labels, false))
    effects.emplace_back(AddLabels{ci_labels(around)});
  if (const auto limit = time_limit(merge, verdict, around.settings)) effects.emplace_back(WakeAt{limit->ends_at});
  if (verdict.changes_at) effects.emplace_back(WakeAt{*verdict.changes_at});
  return {std::move(merge), std::move(effects)};
}

/// Why the command no longer describes what would land. A lower PR that has landed meanwhile is no such change.
std::optional<std::string> what_moved(const Merge& merge, const Assessed& now) {
  for (const auto& pull : now.pulls) {
    const auto pinned = std::ranges::find(merge.pulls, pull.number, &PinnedPull::number);
    if (pinned == merge.pulls.end()) return fmt::format("#{} has joined the stack below this PR.", pull.number);
    if (pinned->head != pull.head) {
      return fmt::format("New commits arrived on #{}: the merge was asked for at {}, and the head is now {}.",
                         pull.number, short_sha(pinned->head), short_sha(pull.head));
    }
    if (pinned->base != pull.base) {
      return fmt::format("The base of #{} changed from {} to {}.", pull.number, markdown::code(pinned->base),
                         markdown::code(pull.base));
    }
  }
  if (now.target == merge.target) return std::nullopt;
  return fmt::format("This PR would now land on {}, not on {}.", markdown::code(now.target),
                     markdown::code(merge.target));
}

std::optional<Decision> ending(const Merge& merge, const Assessed& now, const Circumstances& around) {
  for (const auto& blocker : now.verdict.blockers) {
    if (blocker.kind == BlockerKind::closed || blocker.kind == BlockerKind::withdrawn)
      return end_cancelled(merge, "", blocker.cause);
  }
  if (const auto moved = what_moved(merge, now)) {
    if (merge.options.automatic) return end_cancelled(merge, "", *moved);
    return end_failed(merge, fmt::format("{} {}", *moved, messages::say_merge_again(around.handle)));
  }
  if (!may_go_on(merge.options, now.verdict))
    return end_failed(merge, messages::refusal(merge.options, now.verdict, around.handle));
  if (const auto limit = time_limit(merge, now.verdict, around.settings); limit && around.now >= limit->ends_at) {
    return end_failed(merge, messages::timed_out(limit->setting, limit->length, now.verdict, around.handle));
  }
  return std::nullopt;
}

Decision refuse_request(const Current& current, Merge asked, const Verdict& verdict, const Circumstances& around) {
  Effects effects{
      PostComment{messages::merge_refused(current, messages::refusal(asked.options, verdict, around.handle))},
      Audit{asked.requester, "merge_refused", causes_of(verdict)}};
  if (current && current->active()) {
    effects.emplace_back(Recheck{});
    return {current, std::move(effects)};
  }
  if (current && current->phase == Phase::merged) return {current, std::move(effects)};
  asked.phase = Phase::failed;
  return {std::move(asked), std::move(effects)};
}

Effects starting_effects(const Merge& merge, const Circumstances& around) {
  Strings labels{std::string(merging_label)};
  if (merge.options.mode != MergeMode::force && !merge.owes_ci_labels)
    std::ranges::move(ci_labels(around), std::back_inserter(labels));
  auto detail = fmt::format("{} onto {}", merge.pulls.back().head, merge.target);
  if (merge.options.automatic) detail += "; by merge.auto";
  if (!merge.options.ignored.empty()) detail += "; ignoring: " + join(merge.options.ignored, ", ");
  return {AddLabels{std::move(labels)}, Audit{merge.requester, "merge_started", detail}};
}

Decision on_event(const Current& current, const MergeRequested& request, const Circumstances& around) {
  if (current && current->phase == Phase::landing) {
    auto told = *current;
    told.announced = true;  // so that even an automatic merge says how it ends
    return only_say(told, "This PR is landing right now.");
  }
  if (current && current->phase == Phase::merged && !request.reopened) {
    return only_say(current, fmt::format("This PR has already landed, as {}.", current->commit));
  }
  auto merge = request.merge;
  merge.serial = current ? current->serial + 1 : 1;
  merge.requested_at = around.now;
  if (!may_start(merge.options, request.verdict)) return refuse_request(current, merge, request.verdict, around);

  const bool ready = request.verdict.readiness() == Readiness::ready;
  const bool repeated =
      current && current->active() && current->pulls == merge.pulls && current->target == merge.target &&
      current->options.mode == merge.options.mode && current->options.ignored == merge.options.ignored &&
      current->options.when_ready == merge.options.when_ready && !current->options.automatic &&
      (current->in_queue() || current->options.commenter_can_write || !merge.options.commenter_can_write);
  if (repeated) {
    auto same = *current;
    if (merge.priority) same.priority = merge.priority;
    if (ready && !same.in_queue()) return {same, {TryLanding{}}};
    return only_say(same,
                    messages::status(same, request.verdict, merge.pulls.back().head, around.handle, around.place));
  }

  merge.phase = Phase::waiting;
  merge.owes_ci_labels = !around.settings.start_ci.empty() && !may_start_ci(request.verdict);
  auto effects = starting_effects(merge, around);
  // The automatic merge may end without a word, and the command must have its answer.
  if (merge.options.automatic && current && current->active() &&
      (!current->options.automatic || (current->announced && current->pulls != merge.pulls))) {
    effects.emplace_back(PostComment{
        messages::merge_cancelled("This PR has changed since the merge was asked for. `merge.auto` takes over.")});
  }
  auto next = ready ? Decision{merge, {TryLanding{}}} : keep_waiting(merge, request.verdict, around);
  next.effects.insert(next.effects.begin(), effects.begin(), effects.end());
  return next;
}

Decision start_landing(Merge merge, const Verdict& verdict, const Circumstances& around) {
  merge.phase = Phase::landing;
  merge.skipped = verdict.skipped;
  if (around.queue_enabled && !merge.in_queue()) merge.skipped.emplace_back("the queue");
  merge.tolerated = verdict.tolerated;
  merge.approvers = verdict.approvers_in_stack;
  return {.merge = std::move(merge), .land = true};
}

Decision join_queue(Merge merge, const Circumstances& around) {
  merge.phase = Phase::queued;
  merge.queued_at = around.now;
  const Audit joined{"", "merge_queued", merge.target};
  return {std::move(merge), {joined}};
}

Decision leave_queue(Merge merge, const std::string& why, const Circumstances& around) {
  merge.phase = Phase::waiting;
  merge.time_in_queue += around.now - std::exchange(merge.queued_at, std::nullopt).value_or(around.now);
  return {std::move(merge), {Audit{"", "merge_unqueued", why}, Recheck{}}};
}

/// Those behind it should not wait with it.
Decision step_out_of_queue(const Merge& merge, const Verdict& verdict, const Circumstances& around) {
  auto next = leave_queue(merge, causes_of(verdict), around);
  if (merge.announced || !merge.options.automatic)
    next.effects.emplace_back(PostComment{messages::left_queue(verdict, around.handle)});
  return next;
}

Decision on_event(const Current& current, const Assessed& now, const Circumstances& around) {
  if (!current || !current->active() || current->phase == Phase::landing || current->serial != now.serial) {
    return {current, {}};
  }
  if (auto end = ending(*current, now, around)) {
    // Webhooks come late and out of order, so what they told us never ends a merge.
    return now.facts == Facts::remembered ? Decision{current, {Recheck{}}} : std::move(*end);
  }
  if (current->phase == Phase::queued) {
    if (!around.queue_enabled) return leave_queue(*current, "The queue is switched off.", around);
    // A check that starts on the PR meanwhile has until the candidate's end to pass.
    if (may_go_on({}, now.verdict)) return {current, {}};
    return now.facts == Facts::remembered ? Decision{current, {Recheck{}}}
                                          : step_out_of_queue(*current, now.verdict, around);
  }
  if (now.verdict.readiness() != Readiness::ready) return keep_waiting(*current, now.verdict, around);
  if (now.facts != Facts::fresh_on_branch) return {current, {TryLanding{}}};
  if (goes_through_queue(*current, around.queue_enabled)) return join_queue(*current, around);
  return start_landing(*current, now.verdict, around);
}

Decision on_event(const Current& current, const Placed& placed, const Circumstances& around) {
  if (!current || current->phase != Phase::queued || current->serial != placed.serial || current->announced ||
      current->options.automatic) {
    return {current, {}};
  }
  auto merge = *current;
  merge.announced = true;
  return only_say(merge, messages::merge_queued(merge, placed.place, around.now, around.handle));
}

Decision on_event(const Current& current, const CandidatePassed& passed, const Circumstances& around) {
  const auto& now = passed.assessed;
  if (!current || current->phase != Phase::queued || current->serial != now.serial ||
      now.facts != Facts::fresh_on_branch) {
    return {current, {}};
  }
  if (auto end = ending(*current, now, around)) return std::move(*end);
  if (now.verdict.readiness() == Readiness::ready) return start_landing(*current, now.verdict, around);
  return only_held(now.verdict) ? Decision{current, {}} : step_out_of_queue(*current, now.verdict, around);
}

Decision on_event(const Current& current, const MovedToTarget& moved, const Circumstances& /*around*/) {
  if (!current || current->phase != Phase::landing) return {current, {}};
  auto merge = *current;
  for (auto& pull : merge.pulls) {
    if (pull.number == moved.pull) pull.base = merge.target;
  }
  return {std::move(merge), {}};
}

Decision on_event(const Current& current, const CancelRequested& cancel, const Circumstances& around) {
  if (!current || !current->active())
    return only_say(current, "No merge of this PR is under way, so there is nothing to cancel.");
  if (current->phase != Phase::landing) return cancel_for(*current, cancel.by, around);
  auto merge = *current;
  merge.cancelled_by = cancel.by;
  return only_say(merge, "This PR is landing right now. If that does not go through, it will not be tried again.");
}

Audit landing_audit(const Merge& merge) {
  auto detail = fmt::format("{} on {}", merge.commit, merge.target);
  const bool forced = merge.options.mode == MergeMode::force;
  if (forced) detail += "; reason: " + merge.reason;
  if (const auto found = merge.approvers.find(merge.pulls.back().number);
      found != merge.approvers.end() && !found->second.empty()) {
    detail += "; approved by: " + join(found->second, ", ");
  }
  if (!merge.skipped.empty()) detail += "; skipped: " + join(merge.skipped, ", ");
  if (!merge.tolerated.empty()) detail += "; tolerated: " + join(merge.tolerated, ", ");
  return {merge.requester, forced ? "force_merged" : "merged", detail, forced || !merge.skipped.empty()};
}

Decision on_event(const Current& current, const Landed& landed, const Circumstances& /*around*/) {
  if (current && current->commit == landed.commit) return {current, {}};
  const bool own = current && landed.asked_on == landed.pull.number && current->pulls.back() == landed.pull;
  auto merge = own ? *current : Merge{.serial = current ? current->serial + 1 : 1, .pulls = {landed.pull}};
  if (const auto& above = landed.above; above && std::ranges::count(above->pulls, landed.pull) > 0) {
    merge.requester = above->requester;
    merge.requested_at = above->requested_at;
    merge.options.mode = above->options.mode;
    merge.reason = above->reason;
    merge.skipped = above->skipped;
    merge.approvers = above->approvers;
  }
  merge.phase = Phase::merged;
  merge.target = landed.target;
  merge.commit = landed.commit;
  auto announcement = messages::merged(merge, landed.asked_on);
  if (!landed.pushed && landed.target != landed.pull.base) announcement += messages::landed_elsewhere(landed.pull.base);
  Effects effects{PostComment{std::move(announcement)}, landing_audit(merge)};
  if (landed.pushed) effects.emplace_back(ClosePull{});
  effects.emplace_back(AddLabels{{std::string(merged_label)}});
  effects.emplace_back(RemoveLabel{std::string(reverted_label)});
  if (current && current->active()) effects.emplace_back(RemoveLabel{std::string(merging_label)});
  return {std::move(merge), std::move(effects)};
}

Decision on_event(const Current& current, const LandingMissed& /*missed*/, const Circumstances& around) {
  if (!current || current->phase != Phase::landing) return {current, {}};
  if (!current->cancelled_by.empty()) return cancel_for(*current, current->cancelled_by, around);
  auto merge = *current;
  merge.phase = merge.queued_at ? Phase::queued : Phase::waiting;
  return {std::move(merge), {}};
}

Decision on_event(const Current& current, const MergeBroke& broke, const Circumstances& around) {
  if (!current || !current->active() || current->serial != broke.serial) return {current, {}};
  return end_failed(*current, fmt::format("{}\n\n{}", broke.why, messages::say_merge_again(around.handle)));
}

Decision on_event(const Current& current, const LandingReverted& /*reverted*/, const Circumstances& /*around*/) {
  if (!current || current->active()) return {current, {}};
  auto merge = *current;
  merge.phase = Phase::reverted;
  return {std::move(merge), {}};
}

}  // namespace

bool goes_through_queue(const Merge& merge, bool queue_enabled) {
  return queue_enabled && merge.options.mode != MergeMode::force;
}

Decision decide(const std::optional<Merge>& current, const MergeEvent& event, const Circumstances& circumstances) {
  return std::visit([&](const auto& what) { return on_event(current, what, circumstances); }, event);
}

}  // namespace mergebot
