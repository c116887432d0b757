#include "engine/features/merge/automatic.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/merge/automatic.hpp"
#include "core/merge/patience.hpp"
#include "engine/facts/investigation.hpp"
#include "engine/facts/outdated.hpp"
#include "engine/facts/reading.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/rights.hpp"
#include "store/activity.hpp"
#include "store/cancels.hpp"
#include "store/landings.hpp"
#include "store/merges.hpp"

namespace mergebot::engine {
namespace {

struct ConsiderAutoMerge {
  static constexpr Kind kind{.name = "auto_merge", .lane = pull_lane};
  int number = 0;
};

struct MetEntry {
  const AutoMerge* entry = nullptr;
  Commenter asker;  // who added its label or, without one, the author
  std::optional<LabelGiver> giver;
};

bool is_among_authors(forge::Members& members, const Strings& authors, const std::string& login) {
  return authors.empty() || std::ranges::any_of(authors, [&](const std::string& author) {
           return contains(author, "/") ? includes_ignoring_case(members.team_members(author), login)
                                        : equals_ignoring_case(author, login);
         });
}

/// All but their paths, which take git. It asks the forge little, since most PRs meet none.
std::vector<MetEntry> entries_met_by(const FactPorts& ports, const Pull& pull) {
  const auto& repo = ports.repo;
  const auto latest = merge_of(repo, pull.number);
  const auto reverted_at = repo.query(store::last_reverted_at, pull.number);
  std::optional<Timeline> timeline;
  std::vector<MetEntry> met;
  for (const auto& entry : repo.settings().merge.automatic) {
    const bool wanted_at_all =
        wants_auto_merge(latest, pull, reverted_at, entry.label ? std::optional(Instant::max()) : std::nullopt);
    if (!wanted_at_all || !meets_on_its_face(entry, pull) ||
        !is_among_authors(ports.members, entry.author, pull.author))
      continue;
    std::optional<LabelGiver> giver;
    if (entry.label) {
      if (!timeline) timeline = ports.pulls.timeline(pull.number);
      giver = giver_of_label(repo, *timeline, pull.number, *entry.label);
      if (!giver || !wants_auto_merge(latest, pull, reverted_at, giver->event.time)) continue;
    }
    Commenter asker{.login = giver ? giver->login : pull.author};
    asker.role = ports.members.role_of(asker.login);
    if (giver && rights_lacking(repo, ports.members, asker, pull.author, MergeCommand{})) continue;
    met.push_back({&entry, std::move(asker), std::move(giver)});
  }
  return met;
}

/// The PRs below would land too.
bool covers_the_stack(const MetEntry& met, const Situation& situation) {
  const auto reverted_since = [&](const Layer& layer) {
    const auto& reverted_at = layer.facts.reverted_at;
    return reverted_at && (!met.giver || met.giver->event.time <= *reverted_at);
  };
  return meets_by_files(*met.entry, situation.files()) && std::ranges::none_of(situation.layers, reverted_since);
}

/// A rule without approvers lands on a writer's word, and that word covers only what the writer saw or wrote.
bool writer_stands_behind(const FactPorts& ports, const MetEntry& met, const Situation& situation) {
  return met.asker.role >= Role::write && std::ranges::all_of(situation.layers, [&](const Layer& layer) {
           const auto& facts = layer.facts;
           if (met.giver && !outdated(ports, met.giver->asked_in, facts.pull)) return true;
           return facts.people.role_of(facts.pull.author) >= Role::write && !facts.pull.from_fork;
         });
}

Step consider(const BranchPorts& ports, const ConsiderAutoMerge& task, Run& run) {
  const auto& repo = ports.repo;
  if (repo.settings().merge.automatic.empty() || repo.observing()) return run.done({}, store::Durability::deferred);
  if (task.number == 0) {
    return run.done([](const Transaction& tx) {
      for (const int pull : store::open_pull_numbers(tx.db, tx.repo)) tx.schedule(ConsiderAutoMerge{pull});
    });
  }
  const auto pull = ports.pulls.pull(task.number);
  const auto met = entries_met_by(ports, pull);
  if (met.empty()) return run.done();

  auto situation = read_situation(ports, task.number);
  if (situation.pull().head != pull.head) return run.wait_a_moment();
  const auto found = std::ranges::find_if(met, [&](const MetEntry& each) { return covers_the_stack(each, situation); });
  if (found == met.end()) return run.done();

  const MergeOptions options{
      .commenter_can_write = writer_stands_behind(ports, *found, situation),
      .when_ready = true,
      .automatic = AutoTrigger{found->entry->label.value_or(""), found->giver ? found->giver->event.actor : ""}};
  diagnose_in_line(ports, situation);
  const MergeRequested request{.merge = {.pulls = situation.pinned(),
                                         .target = situation.target,
                                         .requester = found->giver ? found->asker.login : repo.bot().login,
                                         .options = options},
                               .verdict = judge(situation, options, repo.now()).verdict};
  if (!situation.pull().open || blocked_by(request.verdict, BlockerKind::withdrawn)) return run.done();
  return run.done([&](const Transaction& tx) {
    // A `cancel` that was written after the label can run first, and find no merge to stop.
    if (found->giver && !store::merge_of(tx.db, tx.repo, task.number) &&
        store::has_cancel_after(tx.db, tx.repo, task.number, {found->giver->event.time, run.id()})) {
      return;
    }
    const auto merge = apply_event(repo, tx, task.number, request).merge;
    // News that came while the facts were being read found no merge to wake.
    if (merge && merge->active()) tx.announce(JudgementWanted{task.number});
  });
}

}  // namespace

Duties<BranchPorts> auto_merge_duties() { return {{consider}}; }

void consider_auto_merge(const Transaction& tx, int pull) { tx.schedule(ConsiderAutoMerge{pull}); }

}  // namespace mergebot::engine
