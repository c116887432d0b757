#include "core/queue/strands.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <utility>

namespace mergebot::queue {
namespace {

void rank_entries(Survey& survey, const Line& line) {
  auto rank = Priority::low;
  for (auto i = line.entries.size(); i-- > 0;) survey.entries[i].rank = rank = std::max(rank, line.entries[i].priority);
}

/// A pass speaks for all that it holds, whatever has become of shorter candidates.
void note_passes(Survey& survey, const Line& line) {
  for (auto i = line.candidates.size(); i-- > 0;) {
    const auto& [last, result] = line.candidates[i];
    if (result != Result::passed || survey.at(last).standing == Standing::good) continue;
    survey.passed.insert(survey.passed.begin(), last);
    for (const int member : members_of(line, last)) survey.at(member).standing = Standing::good;
  }
}

/// Returns the failed candidates that have to be split.
Positions note_failures_and_runs(Survey& survey, const Line& line) {
  Positions to_split;
  for (const auto& [last, result] : line.candidates) {
    auto& entry = survey.at(last);
    if (entry.standing == Standing::good) {
      survey.running += result == Result::running ? 1 : 0;
      continue;
    }
    auto members = members_of(line, last);
    std::erase_if(members, [&](int each) { return survey.at(each).standing == Standing::good; });
    if (std::ranges::any_of(members, [&](int each) { return survey.at(each).standing == Standing::doomed; })) {
      survey.futile.push_back(last);
    } else if (result == Result::failed) {
      (members.size() == 1 ? survey.blamed : to_split).push_back(last);
      entry.standing = Standing::doomed;
      entry.members = std::move(members);
    } else {
      ++survey.running;
      for (const int member : members) survey.at(member).standing = Standing::testing;
    }
  }
  return to_split;
}

void follow(Surveyed& entry, const Surveyed& ahead) {
  if (ahead.standing == Standing::doomed || ahead.standing == Standing::far) {
    entry.standing = ahead.standing;
  } else if (!std::ranges::includes(entry.members, ahead.members)) {
    Positions both;
    std::ranges::set_union(entry.members, ahead.members, std::back_inserter(both));
    entry.members = std::move(both);
  }
}

bool is_open(const Surveyed& entry) {
  return entry.standing == Standing::untested || entry.standing == Standing::testing;
}

void find_members(Survey& survey, const Line& line, int sight) {
  std::vector<int> last_in_lane(static_cast<std::size_t>(line.lanes));
  const auto is_untested = [&](int each) { return survey.at(each).standing == Standing::untested; };
  int position = 0;
  for (const auto& each : line.entries) {
    auto& entry = survey.at(++position);
    for (const int lane : each.lanes) {
      const int ahead = std::exchange(last_in_lane.at(static_cast<std::size_t>(lane)), position);
      if (ahead != 0 && is_open(entry)) follow(entry, survey.at(ahead));
    }
    if (!is_open(entry)) continue;
    entry.members.push_back(position);
    if (std::ranges::count_if(entry.members, is_untested) > sight) entry.standing = Standing::far;
  }
}

/// Sets of positions that grow by being joined. Each is known by its lowest.
class Linked {
 public:
  explicit Linked(std::size_t positions) : lower_(positions + 1) { std::iota(lower_.begin(), lower_.end(), 0); }

  int first(int position) {
    while (lower(position) != position) position = lower(position) = lower(lower(position));
    return position;
  }

  void join(const Positions& positions) {
    for (const int position : positions) {
      const int one = first(position);
      const int other = first(positions.front());
      lower(std::max(one, other)) = std::min(one, other);
    }
  }

 private:
  int& lower(int position) { return lower_[static_cast<std::size_t>(position)]; }

  std::vector<int> lower_;
};

void find_strands(Survey& survey, const Line& line, const Positions& to_split) {
  Linked linked(line.entries.size());
  for (const auto& entry : survey.entries) {
    if (is_open(entry)) linked.join(entry.members);
  }
  for (const int last : to_split) linked.join(survey.at(last).members);

  std::map<int, Strand> by_first;
  for (int position = 1; std::cmp_less_equal(position, line.entries.size()); ++position) {
    if (is_open(survey.at(position))) by_first[linked.first(position)].entries.push_back(position);
  }
  for (const int last : to_split) by_first[linked.first(last)].failed.push_back(last);
  for (const auto& [last, result] : line.candidates) {
    if (result == Result::running && is_open(survey.at(last))) by_first[linked.first(last)].running.push_back(last);
  }
  survey.strands.reserve(by_first.size());
  for (auto& [first, strand] : by_first) survey.strands.push_back(std::move(strand));
}

}  // namespace

Survey survey_of(const Line& line, int sight) {
  Survey survey{.entries = std::vector<Surveyed>(line.entries.size())};
  rank_entries(survey, line);
  note_passes(survey, line);
  const auto to_split = note_failures_and_runs(survey, line);
  find_members(survey, line, sight);
  find_strands(survey, line, to_split);
  return survey;
}

}  // namespace mergebot::queue
