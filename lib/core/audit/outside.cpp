#include "core/audit/outside.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

namespace mergebot {
namespace {

constexpr std::size_t most_foreign_commits_named = 20;

Audit outside_entry(const std::string& pusher, const std::string& what) {
  return {pusher.empty() ? "(unknown)" : pusher, "landed_outside", what + "; skipped: the whole gate", true};
}

OutsideLanding landing_of_run(std::span<const ForeignCommit> run, const std::string& branch) {
  const auto& last = run.back();
  if (last.pull != 0)
    return {last.pull, outside_entry(last.pusher, fmt::format("{} on {}; merged by hand", last.id, branch))};
  const auto newest = run.last(std::min(run.size(), most_foreign_commits_named));
  Strings named;
  named.reserve(newest.size() + 1);
  if (run.size() > newest.size()) named.push_back(fmt::format("{} earlier commits", run.size() - newest.size()));
  for (const auto& commit : newest)
    named.push_back(fmt::format("{} {}", short_sha(commit.id), shorten(commit.title, 100)));
  return {0, outside_entry(last.pusher, fmt::format("{} on {}; pushed: {}", last.id, branch, join(named, ", ")))};
}

}  // namespace

Strings pushers_of(const std::vector<Sha>& newest_first, const Pushes& pushes) {
  std::map<Sha, const Push*> by_tip;
  for (const auto& push : pushes) by_tip[push.after] = &push;
  Strings pushers;
  pushers.reserve(newest_first.size());
  const Push* current = nullptr;
  for (const auto& commit : newest_first) {
    if (current != nullptr && current->before == commit) current = nullptr;
    if (const auto found = by_tip.find(commit); found != by_tip.end()) current = found->second;
    pushers.push_back(current == nullptr ? "" : current->pusher);
  }
  return pushers;
}

std::vector<OutsideLanding> outside_landings(const std::vector<ForeignCommit>& commits, const std::string& branch) {
  std::vector<OutsideLanding> landings;
  for (auto first = commits.begin(); first != commits.end();) {
    const auto end = std::find_if(first, commits.end(), [&](const ForeignCommit& each) {
      return each.pull != first->pull || (each.pull == 0 && each.pusher != first->pusher);
    });
    landings.push_back(landing_of_run({first, end}, branch));
    first = end;
  }
  return landings;
}

Audit branch_rewritten(const std::string& branch, const Sha& former_tip, const Sha& tip, const std::string& pusher) {
  return outside_entry(pusher, former_tip.empty()
                                   ? fmt::format("{} on {}; the branch was deleted and made again", tip, branch)
                                   : fmt::format("{} on {}; a forced push replaced {}", tip, branch, former_tip));
}

}  // namespace mergebot
