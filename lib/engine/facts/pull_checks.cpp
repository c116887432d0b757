#include "engine/facts/pull_checks.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <tuple>
#include <utility>

#include "config/documents.hpp"
#include "core/checks/evidence.hpp"
#include "core/trunk/history.hpp"
#include "reports/workflow.hpp"
#include "store/ci.hpp"
#include "store/heads.hpp"
#include "store/pulls.hpp"
#include "store/trunk.hpp"

namespace mergebot::engine {
namespace {

constexpr int most_pulls_with_one_head = 20;
constexpr int recent_commits_of_the_base = 5;
/// A webhook and the timeline can stamp one change a little differently.
constexpr Duration slack_between_stamps = std::chrono::seconds(2);

/// The timeline has every change of the base, and the bot's own record knows from where.
Timeline with_former_bases(Timeline timeline, const std::vector<BaseChange>& recorded) {
  using enum PullEventKind;
  const auto listed = std::ranges::count(timeline, base_changed, &PullEvent::kind);
  auto next = timeline.begin();
  Timeline unlisted;
  for (const auto& change : recorded) {
    next = std::ranges::find(next, timeline.end(), base_changed, &PullEvent::kind);
    if (next == timeline.end() || next->time > change.time + slack_between_stamps) {
      unlisted.push_back({.kind = base_changed, .time = change.time, .subject = change.former_branch});
      continue;
    }
    if (next->subject.empty() && listed == std::ssize(recorded)) next->subject = change.former_branch;
    ++next;
  }
  timeline.insert(timeline.end(), unlisted.begin(), unlisted.end());
  std::ranges::stable_sort(timeline, {}, &PullEvent::time);
  return timeline;
}

/// One check stands for all the jobs of a workflow, since this is remembered for every PR.
std::vector<Check> one_of_each_source(std::vector<Check> checks) {
  std::set<std::tuple<std::string, std::string, bool>> seen;
  std::erase_if(checks, [&](const Check& check) {
    return !check.workflow_path.empty() &&
           !seen.emplace(check.workflow_path, check.event, check.outcome == Outcome::skipped).second;
  });
  return checks;
}

PullHistory history_of(const FactPorts& ports, const Layer& layer) {
  const auto& repo = ports.repo;
  const auto& pull = layer.facts.pull;
  PullHistory history{.pull = pull, .files = layer.facts.files};
  history.pull.body.clear();
  if (layer.facts.target != pull.base) history.target = layer.facts.target;
  const auto others = repo.read([&](store::Db& db) {
    history.timeline = with_former_bases(layer.facts.timeline, store::base_changes(db, repo.id, pull.number));
    history.arrival = store::arrival_of(db, repo.id, pull);
    if (const auto last = store::head_before(db, repo.id, pull)) {
      history.last_head = one_of_each_source(fold_checks(store::ci_report(db, repo.id, *last), repo.bot().login));
    }
    return store::other_pulls_at(db, repo.id, pull, most_pulls_with_one_head);
  });
  for (const int other : others) {
    try {
      history.same_head.push_back(ports.pulls.pull(other));
    } catch (const forge::Refused& refusal) {
      if (refusal.cause() != forge::Cause::not_found) throw;
    }
  }
  return history;
}

/// The workflow files that the PR leaves with an error in their YAML.
Strings broken_workflows(const FactPorts& ports, const PullHistory& history) {
  constexpr std::size_t most_named = 20;
  const auto folders = ports.ci.workflow_folders();
  const auto read = [&](const std::string& path) {
    return ports.mirror.read_file(history.pull.head, path, config::max_document_bytes);
  };
  Strings broken;
  for (const auto& path : history.files) {
    if (broken.size() < most_named && reports::is_workflow_file(path) &&
        includes(folders, path.substr(0, path.rfind('/'))) && !history.head_workflows->contains(path) &&
        reports::find_syntax_error(path, read)) {
      broken.push_back(path);
    }
  }
  return broken;
}

/// What ran on the last head by a file that has gone since will not run again.
void forget_removed_workflows(const FactPorts& ports, PullHistory& history) {
  const auto has_no_file = [&](const Check& check) {
    return !check.workflow_path.empty() && !history.head_workflows->contains(check.workflow_path);
  };
  if (std::ranges::none_of(history.last_head, has_no_file)) return;
  const auto last = ports.repo.query(store::head_before, history.pull);
  if (!last || !ports.mirror.fetch({*last})) return;
  const auto files_then = workflows_at(ports.mirror, ports.workflows, ports.ci.workflow_folders(), *last);
  std::erase_if(history.last_head,
                [&](const Check& check) { return has_no_file(check) && files_then->contains(check.workflow_path); });
}

/// A workflow that has come to the base since the head arrived does not run for it.
void add_workflows(const FactPorts& ports, const Layer& layer, PullHistory& history) {
  const auto& tip = layer.change.placement.base_tip;
  const auto& then = ports.ci.runs_on_merge_with_base() ? history.pull.base_sha : layer.change.merge_base;
  const auto folders = ports.ci.workflow_folders();
  const bool usable =
      !then.empty() && (then == tip || then == layer.change.merge_base || ports.mirror.is_ancestor(then, tip));
  history.base_workflows =
      workflows_at(ports.mirror, ports.workflows, folders, usable ? then : layer.change.merge_base);
  history.head_workflows = workflows_at(ports.mirror, ports.workflows, folders, history.pull.head);
  history.broken_workflows = broken_workflows(ports, history);
  forget_removed_workflows(ports, history);
}

/// The checks among `checks` that bear a mandatory name, one for each name and source.
std::vector<Check> bearers_of_names(const std::vector<Check>& checks, const Policy& policy,
                                    const std::vector<RequiredCheck>& required) {
  std::set<std::string> names(policy.settings.merge.never_skip.begin(), policy.settings.merge.never_skip.end());
  for (const auto& rule : policy.rules) names.insert(rule.mandatory_checks.begin(), rule.mandatory_checks.end());
  for (const auto& each : policy.settings.merge.start_ci) names.insert(each.second);
  for (const auto& each : required) names.insert(each.name);
  std::set<std::pair<std::string_view, std::string>> seen;
  std::vector<Check> bearers;
  for (const auto& check : checks) {
    bool tells_something = false;
    for (const auto& name : names) {
      if (names_check(name, check.name) && seen.emplace(name, source_of(check)).second) tells_something = true;
    }
    if (tells_something) bearers.push_back(check);
  }
  return bearers;
}

/// The forge is asked about the base only if the bot has heard nothing of it, and an impostor is possible.
std::vector<Check> reported_on_base(const FactPorts& ports, const Situation& situation, const Layer& layer) {
  const auto& facts = layer.facts;
  const auto& merge_base = layer.comparison.merge_base;
  const auto bearers_in = [&](const std::vector<Check>& checks) {
    return bearers_of_names(checks, *situation.policy, facts.base_checks.required);
  };
  auto checks = stored_checks_of_base(ports.repo, situation.target, situation.target_tip, merge_base);
  const auto may_be_an_impostor = [&](const Check& check) {
    return check.workflow_path.empty() || includes(facts.files, check.workflow_path);
  };
  if (checks.empty() && std::ranges::any_of(bearers_in(facts.checks), may_be_an_impostor) &&
      !ports.repo.query(store::merge_base_look, merge_base)) {
    ports.run_jobs({[&] { look_at_merge_base(ports.repo, ports.ci, situation.target_tip); },
                    [&] {
                      if (merge_base != situation.target_tip) look_at_merge_base(ports.repo, ports.ci, merge_base);
                    }});
    checks = stored_checks_of_base(ports.repo, situation.target, situation.target_tip, merge_base);
  }
  return bearers_in(checks);
}

}  // namespace

std::vector<Check> stored_checks_of_base(const Repo& repo, const std::string& branch, const Sha& tip,
                                         const Sha& merge_base) {
  return repo.read([&](store::Db& db) {
    std::set<Sha> commits{tip, merge_base};
    if (branch == repo.remote.default_branch && !store::has_ci(db, repo.id, tip)) {
      for (const auto& commit : store::trunk_commits(db, repo.id, recent_commits_of_the_base))
        commits.insert(commit.sha);
    }
    std::vector<Check> checks;
    for (const auto& commit : commits) {
      const auto found = fold_checks(own_runs(store::ci_report(db, repo.id, commit), branch), repo.bot().login);
      checks.insert(checks.end(), found.begin(), found.end());
    }
    return checks;
  });
}

void read_checks(const FactPorts& ports, const Situation& situation, Layer& layer, const CiReport& report,
                 std::vector<RequiredCheck> required) {
  const auto& repo = ports.repo;
  auto& facts = layer.facts;
  facts.base_checks = {.required = std::move(required)};
  // A PR that has landed is compared with a merge base too, but its branches have not been fetched.
  if (layer.change.merge_base.empty() || layer.comparison.merge_base.empty()) {
    facts.checks = fold_checks(report, repo.bot().login);
    return;
  }
  auto history = history_of(ports, layer);
  add_workflows(ports, layer, history);
  facts.checks = weigh_evidence(report, history, repo.bot().login, repo.now());
  const auto awaits_a_workflow = [](const Check& check) {
    return check.absence != Absence::none && !check.workflow_path.empty();
  };
  if (std::ranges::any_of(facts.checks, awaits_a_workflow)) {
    history.disabled_workflows = ports.ci.disabled_workflows();
    facts.checks = weigh_evidence(report, history, repo.bot().login, repo.now());
  }
  facts.base_checks.reported = reported_on_base(ports, situation, layer);
  // In a stack the PR's own base is its author's branch, and no witness.
  const bool on_target = facts.pull.base == situation.target;
  facts.base_checks.workflows =
      on_target && ports.ci.runs_on_merge_with_base()
          ? history.base_workflows
          : workflows_at(ports.mirror, ports.workflows, ports.ci.workflow_folders(),
                         on_target ? layer.change.placement.base_tip : layer.comparison.merge_base);
  layer.history = std::move(history);
}

std::vector<Check> recall_checks(const Repo& repo, store::Db& db, const Layer& layer) {
  const auto report = store::ci_report(db, repo.id, layer.facts.pull.head);
  if (!layer.history) return fold_checks(report, repo.bot().login);
  return weigh_evidence(report, *layer.history, repo.bot().login, repo.now());
}

std::vector<Check> recall_checks(const FactPorts& ports, int asked_on, const Sha& head) {
  const auto& repo = ports.repo;
  if (const auto kept = ports.situations.find(repo.id, asked_on)) {
    for (const auto& layer : kept->layers) {
      if (layer.facts.pull.head == head)
        return repo.read([&](store::Db& db) { return recall_checks(repo, db, layer); });
    }
  }
  return fold_checks(repo.query(store::ci_report, head), repo.bot().login);
}

}  // namespace mergebot::engine
