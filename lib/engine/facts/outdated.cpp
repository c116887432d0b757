#include "engine/facts/outdated.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>

#include "base/markdown.hpp"
#include "store/ci.hpp"
#include "store/pulls.hpp"
#include "store/rebases.hpp"

namespace mergebot::engine {
namespace {

/// Never by commit dates, which the author chooses.
bool head_came_after(const FactPorts& ports, const Pull& pull, Instant written_at) {
  const auto known = ports.repo.read([&](store::Db& db) { return store::known_pull(db, ports.repo.id, pull.number); });
  const bool seen_in_time = known && known->head == pull.head && known->head_seen_at <= written_at;
  if (const auto told = ports.repo.read(
          [&](store::Db& db) { return store::head_arrival(db, ports.repo.id, pull.number, pull.head); })) {
    // If another head has come since, this one has been pushed back at a time of which no webhook has told.
    const bool is_back =
        ports.repo.read([&](store::Db& db) { return store::has_head_after(db, ports.repo.id, pull.number, *told); });
    return is_back ? !seen_in_time : *told > written_at;
  }
  if (seen_in_time) return false;
  if (const auto suite = ports.ci.earliest_check_suite(pull.head)) return *suite > written_at;
  const auto statuses =
      ports.repo.read([&](store::Db& db) { return store::ci_report(db, ports.repo.id, pull.head).statuses; });
  return std::ranges::none_of(statuses, [&](const CommitStatus& status) { return status.created_at <= written_at; });
}

bool retargeted_after(const FactPorts& ports, const Pull& pull, Instant written_at) {
  const auto seen = ports.repo.query(store::base_changes, pull.number);
  if (!seen.empty() && seen.back().time > written_at) return true;
  if (pull.updated_at <= written_at) return false;
  const auto last = last_event(ports.pulls.timeline(pull.number), PullEventKind::base_changed);
  return last && last->time > written_at;
}

}  // namespace

std::optional<Blocker> outdated(const FactPorts& ports, const store::Remark& remark, const Pull& pull) {
  const std::string look_again = "Look at the PR as it is now before you ask again.";
  if (retargeted_after(ports, pull, remark.written_at)) {
    return Blocker{
        BlockerKind::outdated_command,
        fmt::format("The base of #{} became {} after the command was written.", pull.number, markdown::code(pull.base)),
        look_again};
  }
  // A review names the commit that its writer saw, which a page left open can make an old one.
  const bool saw_another = remark.number == pull.number && !remark.reviewed_commit.empty() &&
                           remark.reviewed_commit != pull.head &&
                           !ports.repo.query(store::was_rebased_from, pull.number, pull.head, remark.reviewed_commit);
  if (!saw_another && !head_came_after(ports, pull, remark.written_at)) return std::nullopt;
  return Blocker{BlockerKind::outdated_command,
                 fmt::format("The head of #{}, {}, is newer than what the command was written about.", pull.number,
                             short_sha(pull.head)),
                 look_again};
}

}  // namespace mergebot::engine
