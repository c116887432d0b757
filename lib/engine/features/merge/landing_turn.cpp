#include "engine/features/merge/landing_turn.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/markdown.hpp"
#include "engine/facts/reading.hpp"
#include "engine/landing/base_branch.hpp"
#include "engine/landing/commits.hpp"
#include "engine/landing/refusals.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/own_check.hpp"

namespace mergebot::engine {
namespace {

/// About a minute's worth, for a base that has just moved.
constexpr int patient_tries = 9;
constexpr Duration least_patience_with_a_fault = std::chrono::minutes(1);

struct Plan {
  std::vector<store::Landing> landings;  // lowest first
  CommitMessage message;                 // for the forge, if it merges
};

Plan plan_landing(const BranchPorts& ports, const Situation& situation, const Judgement& judgement) {
  const bool stacked = situation.target != situation.pull().base;
  const auto method = stacked ? MergeMethod::push : situation.policy->settings.merge.method;
  const auto now = ports.repo.now();
  Plan plan;
  auto parent = situation.target_tip;
  for (std::size_t i = 0; i < situation.layers.size(); ++i) {
    const auto& layer = situation.layers[i];
    auto& landing = plan.landings.emplace_back(landing_of_layer(situation, i, now));
    landing.method = method;
    if (method == MergeMethod::push) {
      landing.commit = parent = write_squashed(ports.landing, layer, judgement.approvers[i], parent, now);
      continue;
    }
    const auto source = squash_source(ports.landing, layer, judgement.approvers[i]);
    landing.method = method_that_starts_ci(method, source.commits);
    if (needs_own_message(landing.method, source.pull)) plan.message = squash_message(source);
  }
  return plan;
}

Step end_refused(const Repo& repo, const Merge& merge, Run& run, const std::string& why) {
  return run.done([&](const Transaction& tx) {
    apply_event(repo, tx, merge.pulls.back().number, MergeBroke{merge.serial, why});
  });
}

Step land_by_pushing(const BranchPorts& ports, const Plan& plan, const Merge& merge, Run& run) {
  const auto& repo = ports.repo;
  const auto result = push_landings(ports.landing, plan.landings);
  if (result.status == git::PushStatus::pushed) return run.done({}, store::Durability::deferred);
  const bool overdue = run.waits() >= patient_tries && repo.now() - merge.requested_at >= repo.settings().merge.timeout;
  if (result.status == git::PushStatus::moved && !overdue) return run.wait_a_moment();
  return end_refused(repo, merge, run, push_refusal(result, merge.target, repo));
}

/// The forge can find a conflict where git finds none: it ignores the merge drivers in `.gitattributes`.
std::string files_changed_on_both_sides(const BranchPorts& ports, const Change& change) {
  Strings files;
  for (auto& changed : ports.mirror.changed_paths(change.merge_base, change.placement.onto)) {
    if (std::ranges::binary_search(change.files, changed.path)) files.push_back(std::move(changed.path));
  }
  return files.empty() ? ""
                       : fmt::format("\n\nBoth this PR and its base have changed {}.", markdown::code_list(files, 30));
}

Step land_through_forge(const BranchPorts& ports, const Plan& plan, const Change& change, const Merge& merge,
                        Run& run) {
  const auto refusal = merge_on_forge(ports.landing, plan.landings.back(), plan.message);
  if (!refusal) return run.done({}, store::Durability::deferred);
  if (may_pass(*refusal, run)) return run.wait_a_moment();
  const auto why = merge_refusal(*refusal, merge.target, ports.repo);
  const bool may_conflict =
      refusal->cause() == forge::Cause::conflict || refusal->cause() == forge::Cause::not_mergeable;
  return end_refused(ports.repo, merge, run, may_conflict ? why + files_changed_on_both_sides(ports, change) : why);
}

}  // namespace

Step take_turn_on_branch(const BranchPorts& ports, const Land& task, Run& run) {
  const auto& repo = ports.repo;
  const auto merge = merge_of(repo, task.number);
  if (!merge || !merge->active() || merge->target != task.branch) return run.done();

  const auto situation = read_situation(ports, task.number);
  // After the facts, so that they cannot show a landing of which we do not know.
  settle_doubts(ports.landing, task.branch);
  const auto judgement = judge(situation, merge->options_in_force(), repo.now());
  const bool ready = judgement.verdict.readiness() == Readiness::ready;
  auto plan = ready && !goes_through_queue(*merge, repo.settings().queue.enabled)
                  ? plan_landing(ports, situation, judgement)
                  : Plan{};

  std::optional<Instant> held_until;
  const bool may_land = repo.write([&](const Transaction& tx) {
    apply_event(repo, tx, task.number, LandingMissed{});
    for (const auto& landing : plan.landings) held_until = std::max(held_until, landing_held_until(tx, landing));
    if (held_until) return false;
    if (!is_current(tx.db, tx.repo, situation)) {
      tx.schedule(task);
      return false;
    }
    const Assessed assessed{merge->serial, Facts::fresh_on_branch, situation.pinned(), situation.target,
                            judgement.verdict};
    if (!apply_event(repo, tx, task.number, assessed).land) return false;
    record_tries(tx, plan.landings);
    return true;
  });
  if (!may_land) return held_until ? run.wait_until(*held_until) : run.done();

  if (repo.settings().ci.publish_check) {
    publish_before_landing(repo, ports.ci, situation.pull(), judgement.verdict);
    if (!repo.write([&](const Transaction& tx) { return may_still_land(tx, situation); }))
      return run.again([&](const Transaction& tx) { forget_tries(tx, plan.landings); });
  }
  if (plan.landings.back().method == MergeMethod::push) return land_by_pushing(ports, plan, *merge, run);
  return land_through_forge(ports, plan, situation.own().change, *merge, run);
}

Instant deadline_of_landing(const Repo& repo, const Land& task, Instant failing_since) {
  const auto asked_at = merge_of(repo, task.number).value_or(Merge{}).requested_at;
  return std::max(asked_at + repo.settings().merge.timeout, failing_since + least_patience_with_a_fault);
}

}  // namespace mergebot::engine
