#include "core/merge/patience.hpp"

#include <algorithm>

namespace mergebot {
namespace {

bool is_waited_for(const MergeOptions& options, const Blocker& blocker) {
  return blocker.passes_with_time() || (options.when_ready && blocker.mendable());
}

}  // namespace

bool blocked_by(const Verdict& verdict, BlockerKind kind) {
  return std::ranges::find(verdict.blockers, kind, &Blocker::kind) != verdict.blockers.end();
}

bool may_start(const MergeOptions& options, const Verdict& verdict) {
  return std::ranges::all_of(verdict.blockers, [&](const Blocker& each) { return is_waited_for(options, each); });
}

bool may_go_on(const MergeOptions& options, const Verdict& verdict) {
  return std::ranges::all_of(verdict.blockers, [&](const Blocker& each) {
    return each.kind == BlockerKind::freeze || is_waited_for(options, each);
  });
}

bool only_held(const Verdict& verdict) {
  return std::ranges::all_of(verdict.blockers, [](const Blocker& each) {
    return each.kind == BlockerKind::paused || each.kind == BlockerKind::freeze;
  });
}

std::optional<TimeLimit> time_limit(const Merge& merge, const Verdict& verdict, const MergeSettings& settings) {
  const auto limit = [&](std::string_view setting, Duration length) {
    return TimeLimit{setting, length, merge.requested_at + merge.time_in_queue + length};
  };
  const bool awaits_a_thaw = merge.options.when_ready && blocked_by(verdict, BlockerKind::freeze);
  if (merge.in_queue() || (only_held(verdict) && !awaits_a_thaw)) return std::nullopt;
  if (merge.options.when_ready) return limit("merge.ready_timeout", settings.ready_timeout);
  if (blocked_by(verdict, BlockerKind::check_missing) && settings.start_timeout <= settings.timeout) {
    return limit("merge.start_timeout", settings.start_timeout);
  }
  return limit("merge.timeout", settings.timeout);
}

}  // namespace mergebot
