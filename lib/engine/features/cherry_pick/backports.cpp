#include "engine/features/cherry_pick/backports.hpp"

#include <fmt/core.h>

#include <string>
#include <vector>

#include "base/markdown.hpp"
#include "core/labels/backports.hpp"
#include "engine/facts/landed.hpp"
#include "engine/features/cherry_pick/cherry_pick.hpp"
#include "engine/repo/rights.hpp"
#include "store/label_givers.hpp"

namespace mergebot::engine {
namespace {

struct LookForBackports {
  static constexpr Kind kind{.name = "find_backports", .lane = pull_lane};
  int number = 0;
};

struct Backport {
  static constexpr Kind kind{.name = "backport", .lane = pull_lane, .writes = true};
  int number = 0;
  std::string label;
  std::string onto;
  std::string giver;

  void fields(auto& each) {
    each("label", label);
    each("onto", onto);
    each("giver", giver);
  }
};

Step find_backports(const BranchPorts& ports, const LookForBackports& task, Run& run) {
  const auto& repo = ports.repo;
  const auto& patterns = repo.settings().labels.backport;
  if (patterns.empty() || repo.observing()) return run.done({}, store::Durability::deferred);
  const auto pull = ports.pulls.pull(task.number);
  const auto landing = find_landing(repo, pull);
  const auto wanted = backports_of(pull.labels, patterns);
  if (wanted.empty() || !landing || !landing->revert_commit.empty() || landing->branch != repo.remote.default_branch)
    return run.done();

  const auto timeline = ports.pulls.timeline(task.number);
  std::vector<std::pair<Backport, Instant>> asked;
  for (const auto& [label, onto] : wanted) {
    const auto giver = giver_of_label(repo, timeline, task.number, label);
    // What was labelled and merged before the bot came has been seen to by others.
    if (!giver ||
        (landing->id == 0 && giver->event.time < std::chrono::floor<std::chrono::seconds>(repo.first_seen_at) &&
         pull.created_at < repo.first_seen_at))
      continue;
    asked.emplace_back(Backport{task.number, label, onto, giver->login}, giver->event.time);
  }
  return run.done([&](const Transaction& tx) {
    for (const auto& [backport, time] : asked) {
      if (store::take_backport(tx.db, tx.repo, landing->commit, backport.onto, time)) tx.schedule(backport);
    }
  });
}

Invocation invocation_of_backport(const Repo& repo, const Backport& task, Run& run) {
  return {{.number = task.number, .author = task.giver, .url = repo.pull_url(task.number)}, {.login = task.giver}, run};
}

Step refuse_backport(const Backport& task, const Invocation& invocation, const std::string& why) {
  return refuse(
      invocation,
      fmt::format("The label {} has opened no backport. {}\n\nTo try again, take the label off and put it back.",
                  markdown::code(task.label), why));
}

Step open_backport(const BranchPorts& ports, const Backport& task, Run& run) {
  const CherryPickCommand command{.onto = task.onto, .classification = "release"};
  auto invocation = invocation_of_backport(ports.repo, task, run);
  invocation.commenter.role = ports.members.role_of(task.giver);
  const auto lacking =
      rights_lacking(ports.repo, ports.members, invocation.commenter, ports.pulls.pull(task.number).author, command);
  return lacking ? refuse_backport(task, invocation, *lacking) : run_cherry_pick(ports, invocation, command);
}

Step give_up_backport(const BranchPorts& ports, const Backport& task, Run& run, const std::string& error) {
  return refuse_backport(task, invocation_of_backport(ports.repo, task, run),
                         "The bot met an error: " + markdown::code(error, 1000));
}

}  // namespace

Duties<BranchPorts> backport_duties() { return {{find_backports}, {open_backport, {.give_up = give_up_backport}}}; }

void look_for_backports(const Transaction& tx, int pull) { tx.schedule(LookForBackports{pull}); }

}  // namespace mergebot::engine
