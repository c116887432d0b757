#include "core/queue/lineup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "core/queue/wording.hpp"

namespace mergebot::queue {
namespace {

/// Priorities count as time spent waiting, so nobody is passed for ever.
constexpr Duration lead_of_high = std::chrono::days(7);
constexpr Duration lag_of_low = std::chrono::hours(6);
/// A tip can turn green unseen, as when a service that its tests need is back.
constexpr Duration red_tip_retried_after = std::chrono::hours(1);

Instant counts_as_joined_at(const Entry& entry) {
  if (entry.priority == Priority::high) return entry.joined_at - lead_of_high;
  return entry.priority == Priority::low ? entry.joined_at + lag_of_low : entry.joined_at;
}

void seat_entries(Lineup& lineup, std::vector<Entry> entries) {
  std::ranges::stable_sort(entries, {}, counts_as_joined_at);
  std::map<int, int> entry_of_pull;
  for (auto& entry : entries) {
    const auto shared = std::ranges::find_if(entry.pulls, [&](int pull) { return entry_of_pull.contains(pull); });
    if (!entry.hold && shared != entry.pulls.end()) {
      entry.hold = {.why = held_by_shared_pull(*shared, entry_of_pull[*shared]), .behind = {entry_of_pull[*shared]}};
    } else {
      for (const int pull : entry.pulls) entry_of_pull.emplace(pull, entry.pull);
    }
    (entry.hold ? lineup.held : lineup.entries).push_back(std::move(entry));
  }
}

/// Lane 0 stands for the paths that are in none.
Line line_of(const Lineup& lineup) {
  std::map<std::string, int> numbers;
  for (const auto& entry : lineup.entries) {
    for (const auto& name : entry.lanes.names) numbers.emplace(name, static_cast<int>(numbers.size()) + 1);
  }
  Line line{.failure_rate = lineup.queue.failure_rate, .lanes = static_cast<int>(numbers.size()) + 1};
  line.entries.reserve(lineup.entries.size());
  for (const auto& entry : lineup.entries) {
    std::vector<int> lanes(static_cast<std::size_t>(entry.lanes.names.empty() ? line.lanes : 0));
    std::iota(lanes.begin(), lanes.end(), 0);
    for (const auto& name : entry.lanes.names) lanes.push_back(numbers.at(name));
    line.entries.push_back({static_cast<int>(entry.pulls.size()), std::move(lanes), entry.priority});
  }
  return line;
}

bool is_step_of(const Step& step, const Entry& entry) {
  return step.entry == entry.pull && step.serial == entry.serial && std::ranges::count(entry.pulls, step.pull) > 0;
}

/// Nothing unless what is left of it is just what a new candidate for its last entry would hold.
std::optional<Contender> fit_to_line(const Lineup& lineup, const Trial& trial) {
  const auto last = std::ranges::find_if(lineup.entries, [&](const Entry& entry) {
    return !trial.steps.empty() && is_step_of(trial.steps.back(), entry);
  });
  if (last == lineup.entries.end()) return std::nullopt;
  Contender fitted{trial, members_of(lineup.line, static_cast<int>(last - lineup.entries.begin()) + 1)};
  std::ranges::copy_if(trial.steps, std::back_inserter(fitted.steps), [&](const Step& step) {
    const auto owns_it = [&](const Entry& entry) { return is_step_of(step, entry); };
    return std::ranges::any_of(lineup.entries, owns_it) || std::ranges::any_of(lineup.held, owns_it);
  });
  std::vector<int> pulls;
  for (const int member : fitted.members) std::ranges::copy(lineup.entry(member).pulls, std::back_inserter(pulls));
  if (pulls != pulls_of(fitted.steps)) return std::nullopt;
  return fitted;
}

void seat_trials(Lineup& lineup, std::vector<Trial> trials) {
  std::vector<Trial> controls;
  for (auto& trial : trials) {
    auto fitted = fit_to_line(lineup, trial);
    if (fitted && std::ranges::count(lineup.candidates, fitted->last(), &Contender::last) == 0) {
      lineup.candidates.push_back(std::move(*fitted));
    } else {
      (trial.purpose == Purpose::control ? controls : lineup.stale).push_back(std::move(trial));
    }
  }
  std::ranges::sort(lineup.candidates, {}, &Contender::last);
  for (const auto& each : lineup.candidates) lineup.line.candidates.push_back({each.last(), each.trial.result});
  const auto wanted = lineup.yardsticks();
  for (auto& control : controls) {
    const bool is_wanted = includes(wanted, control.commit);
    if (is_wanted && control.result == Result::running) ++lineup.line.slots_in_other_use;
    (is_wanted ? lineup.controls : lineup.stale).push_back(std::move(control));
  }
}

/// Only the first in each lane tries again. If it lands, the tip moves, and that releases the others.
/// None does beside a candidate that may yet land: it would go ahead of it, and that may be the one that mends the tip.
std::vector<const Entry*> first_held_by_red_tip(const Lineup& lineup) {
  std::vector<const Entry*> first;
  Lanes taken;
  for (const auto& candidate : lineup.candidates) {
    if (candidate.trial.result != Result::failed) taken.add(lineup.lanes_of(candidate.members));
  }
  for (const auto& entry : lineup.held) {
    if (entry.hold.value().red_commit.empty()) continue;
    if (!taken.overlap(entry.lanes)) first.push_back(&entry);
    taken.add(entry.lanes);
  }
  return first;
}

}  // namespace

const Contender& Lineup::candidate(int last) const {
  const auto found = std::ranges::find(candidates, last, &Contender::last);
  if (found == candidates.end()) throw std::out_of_range("the queue has no such candidate");
  return *found;
}

Lanes Lineup::lanes_of(const Positions& positions) const {
  Lanes lanes;
  for (const int position : positions) lanes.add(entry(position).lanes);
  return lanes;
}

std::vector<Entry> Lineup::everybody() const {
  auto all = entries;
  all.insert(all.end(), held.begin(), held.end());
  return all;
}

std::string Lineup::ground_of(const Contender& candidate) const {
  return fmt::format("{} {}", queue.tip, candidate.steps.size());
}

std::vector<Sha> Lineup::yardsticks() const {
  std::set<Sha> commits;
  for (const auto& each : candidates) commits.insert(each.trial.compared_with);
  for (const auto& each : held) commits.insert(each.hold.value().red_commit);
  commits.erase("");
  return {commits.begin(), commits.end()};
}

Lineup line_up(Queue queue, std::vector<Entry> entries, std::vector<Trial> trials) {
  Lineup lineup{.queue = std::move(queue)};
  seat_entries(lineup, std::move(entries));
  lineup.line = line_of(lineup);
  seat_trials(lineup, std::move(trials));
  return lineup;
}

std::vector<Entry> due_for_release(const Lineup& lineup, Instant now) {
  std::vector<Entry> due;
  for (const auto& entry : lineup.held) {
    const auto& hold = entry.hold.value();
    const auto has_given_way = [&](int pull) {
      const auto other = std::ranges::find(lineup.entries, pull, &Entry::pull);
      return other == lineup.entries.end() || counts_as_joined_at(*other) > counts_as_joined_at(entry);
    };
    // A hold without a time is not stored, and ends by itself.
    if (hold.since != Instant{} && std::ranges::any_of(hold.behind, has_given_way)) due.push_back(entry);
  }
  for (const auto* entry : first_held_by_red_tip(lineup)) {
    if (now >= entry->hold.value().since + red_tip_retried_after) due.push_back(*entry);
  }
  return due;
}

std::optional<Instant> next_release(const Lineup& lineup) {
  std::optional<Instant> next;
  for (const auto* entry : first_held_by_red_tip(lineup)) {
    next = std::min(next.value_or(Instant::max()), entry->hold.value().since + red_tip_retried_after);
  }
  return next;
}

std::string candidate_branch(const std::string& base, const Trial& trial) {
  return fmt::format("{}{}/{}-{}", trial.purpose == Purpose::try_run ? try_prefix : branch_prefix, base,
                     trial.steps.empty() ? "tip" : fmt::format("pr-{}", trial.steps.back().entry),
                     trial.commit.substr(0, 12));
}

}  // namespace mergebot::queue
