#include "engine/features/queue/try_runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/markdown.hpp"
#include "core/queue/wording.hpp"
#include "engine/facts/outdated.hpp"
#include "engine/facts/reading.hpp"
#include "engine/features/queue/building.hpp"
#include "engine/features/queue/sorting.hpp"
#include "engine/features/queue/trials.hpp"
#include "engine/features/queue/upkeep.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/outbox.hpp"
#include "engine/repo/remote.hpp"

namespace mergebot::engine {
namespace {

std::optional<store::TryRun> try_of(store::Db& db, store::RepoId repo, int pull) {
  auto runs = store::try_runs(db, repo);
  const auto found = std::ranges::find(runs, pull, &store::TryRun::pull);
  return found == runs.end() ? std::nullopt : std::optional(std::move(*found));
}

/// A try runs with the repository's secrets, so it takes only the heads that its writer can have seen.
std::vector<Blocker> obstacles_to_try(const QueuePorts& ports, const Invocation& invocation,
                                      const Situation& situation) {
  if (!situation.pull().open) return {{BlockerKind::closed, "This PR is closed.", "Reopen it first."}};
  std::vector<Blocker> obstacles;
  if (situation.problem) obstacles.push_back(*situation.problem);
  for (const auto& layer : situation.layers) {
    if (auto late = outdated(ports, invocation.remark, layer.facts.pull)) obstacles.push_back(std::move(*late));
  }
  return obstacles;
}

Step refuse_try(const QueuePorts& ports, const Invocation& invocation, const std::vector<Blocker>& obstacles) {
  return refuse(invocation, "### Try failed\n\n" + describe_blockers(obstacles, ports.repo.handle()));
}

Blocker does_not_apply(const std::string& branch, const Strings& conflicts) {
  if (conflicts.empty())
    return {BlockerKind::empty_change, "It would change nothing on " + markdown::code(branch) + "."};
  return {BlockerKind::conflict,
          fmt::format("It conflicts with {} in {}.", markdown::code(branch), markdown::code_list(conflicts)),
          "Rebase it, and comment `@bot try` again."};
}

/// Says nothing if another try has replaced it meanwhile.
void report_try(const Transaction& tx, const store::TryRun& tried) {
  if (!store::pull_tried_as(tx.db, tx.repo, tried.trial.commit)) return;
  drop_trial(tx, tried.trial);
  emit(tx, tried.pull(), {PostComment{queue::try_report(tried.branch, tried.trial)}});
}

/// Those that the queue would ask of it.
Strings checks_of_try(const QueuePorts& ports, const queue::Trial& trial) {
  const auto& settings = ports.repo.settings().queue;
  if (!settings.enabled) return {};
  if (settings.lanes.empty() || !mirror_has(ports.mirror, trial.commit)) return settings.checks;
  const auto paths = paths_between(ports.mirror, trial.steps.front().parent, trial.commit);
  return queue::checks_for(queue::LaneMap(settings).lanes_of(paths), settings);
}

queue::Ruling ruling_on_try(const QueuePorts& ports, const queue::Trial& trial, const Strings& names, Facts facts) {
  const auto fixes = facts == Facts::remembered ? std::vector<int>()
                                                : issues_fixed_by(read_situation(ports, trial.steps.back().entry));
  const auto checks = diagnosed_checks(ports, trial, names, fixes, facts);
  const auto now = ports.repo.now();
  return mindful_of_logs(queue::rule_on_try(trial, checks, names, ports.repo.settings(), now), checks, now);
}

}  // namespace

Step run_try(const QueuePorts& ports, const Invocation& invocation) {
  const int number = invocation.number();
  const auto situation = read_situation(ports, number);
  if (const auto obstacles = obstacles_to_try(ports, invocation, situation); !obstacles.empty()) {
    return refuse_try(ports, invocation, obstacles);
  }
  const auto built = build_entry(ports, {.pull = number}, situation, situation.target_tip);
  if (built.steps.empty()) return refuse_try(ports, invocation, {does_not_apply(situation.target, built.conflicts)});
  return invocation.run.done([&](const Transaction& tx) {
    if (const auto earlier = try_of(tx.db, tx.repo, number)) drop_trial(tx, earlier->trial);
    const auto trial =
        new_trial(situation.target, queue::Purpose::try_run, built.steps.back().commit, built.steps, tx.now);
    store::add_trial(tx.db, tx.repo, situation.target, trial);
    answer(tx, invocation, {PostComment{queue::try_started(trial)}});
    tx.schedule(FollowTry{number});
  });
}

Step follow_try(const QueuePorts& ports, const FollowTry& task, Run& run) {
  auto tried = ports.repo.query(try_of, task.number);
  if (!tried) return run.done();
  auto& trial = tried->trial;
  if (!trial.pushed && !mirror_has(ports.mirror, trial.commit)) {
    trial.result = queue::Result::failed;
    trial.failure =
        fmt::format("The bot lost this commit before it could push it. Comment `@{} try` again.", ports.repo.handle());
  } else if (!trial.pushed) {
    trial = push_trial(ports, trial);
    ports.repo.write([&](const Transaction& tx) {
      store::update_trial(tx.db, tx.repo, trial);
      ask_for_sweep(tx, trial.commit);  // if it has been replaced
    });
  }
  if (trial.result == queue::Result::running) {
    read_ci_if_quiet(ports, trial.tested);
    const auto names = checks_of_try(ports, trial);
    auto ruling = ruling_on_try(ports, trial, names, Facts::remembered);
    if (!ruling.deadline) ruling = ruling_on_try(ports, trial, names, Facts::fresh);
    if (ruling.deadline) return run.done([&](const Transaction& tx) { tx.schedule(task, ruling.deadline); });
    trial.result = ruling.result;
    trial.failure = ruling.failure;
  }
  return run.done([&](const Transaction& tx) { report_try(tx, *tried); });
}

Step give_up_try(const QueuePorts& /*ports*/, const FollowTry& task, Run& run, const std::string& error) {
  return run.done([&](const Transaction& tx) {
    auto tried = try_of(tx.db, tx.repo, task.number);
    if (!tried) return;
    tried->trial.result = queue::Result::failed;
    tried->trial.failure = could_not_go_on(error);
    report_try(tx, *tried);
  });
}

}  // namespace mergebot::engine
