#include "simulation/evidence.hpp"

#include <algorithm>

namespace mergebot::simulation {

void check_outside_landings(const Books& books, const std::vector<store::AuditEntry>& log, Journal& journal) {
  auto entries = log;
  std::erase_if(entries, [](const store::AuditEntry& entry) { return entry.action != "landed_outside"; });
  for (const auto& entry : entries) {
    const auto is_its_subject = [&](const Bypass& bypass) {
      return entry.detail.starts_with(bypass.commit + " on " + bypass.branch) && entry.pull == bypass.pull;
    };
    const auto is_blamed = [&](const Arrival& own) {
      return own.by_bot && contains(entry.detail, short_sha(own.commit));
    };
    if (std::ranges::none_of(books.bypasses, is_its_subject) || std::ranges::any_of(books.arrivals, is_blamed))
      journal.fail("something is wrongly audited as landed outside");
    if (entry.actor != "carol" || !entry.bypass) journal.fail("a landing outside is not audited as carol's bypass");
  }
  for (const auto& bypass : books.bypasses) {
    const auto times = std::ranges::count_if(
        entries, [&](const store::AuditEntry& entry) { return contains(entry.detail, short_sha(bypass.commit)); });
    // Only the policy says that the bot serves another branch than the default one.
    if (times == 0 && bypass.branch != trunk_branch && !books.house.is_read_early) continue;
    if (times != 1)
      journal.fail(fmt::format("{} on {} was audited {} times", short_sha(bypass.commit), bypass.branch, times));
    journal.count(bypass.pull == 0 ? "audited: direct pushes" : "audited: merges by the button");
  }
}

void check_notices(const Books& books, Journal& journal) {
  if (!books.house.notifies) return;
  const auto was_told = [&](std::string_view headline, const Sha& commit) {
    return std::ranges::any_of(books.notices, [&](const std::string& text) {
      return text.starts_with(headline) && contains(text, short_sha(commit));
    });
  };
  for (const auto& bypass : books.bypasses) {
    if (!was_told("Landed without the bot", bypass.commit)) journal.fail("no notice told of a landing outside");
  }
  for (const auto& arrival : books.arrivals) {
    if (arrival.reverted != 0 && !was_told("Reverted: ", arrival.revert))
      journal.fail(fmt::format("no notice told of the revert of #{}", arrival.pull));
  }
}

}  // namespace mergebot::simulation
