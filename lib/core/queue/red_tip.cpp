#include "core/queue/red_tip.hpp"

#include <algorithm>
#include <set>

#include "core/diagnosis/shards.hpp"

namespace mergebot::queue {
namespace {

Fault fault_for(const ReadCheck& failure, const std::vector<ReadCheck>& on_tip) {
  bool red = false;
  bool green = false;
  bool pending = false;
  bool unreadable = false;
  std::set<std::string> known;
  for (const auto& [check, failures] : on_tip) {
    if (!is_counterpart(check, failure.check.name)) continue;
    green = green || check.outcome == Outcome::success;
    pending = pending || check.outcome == Outcome::pending || (failed(check) && !failures);
    if (!failed(check) || !failures || check.outcome == Outcome::cancelled) continue;
    red = true;
    unreadable = unreadable || failures->log_missing;
    known.insert(failures->signatures.begin(), failures->signatures.end());
  }
  const auto is_known = [&](const std::string& signature) { return unreadable || known.contains(signature); };
  if (red && (!failure.failures || std::ranges::all_of(failure.failures->signatures, is_known)))
    return Fault::of_the_tip;
  if (pending) return Fault::pending;
  if (red || green) return Fault::own;
  // A job that waits on others has no check yet.
  const bool may_come = std::ranges::any_of(on_tip, [&](const ReadCheck& each) {
    return each.check.outcome == Outcome::pending && !each.check.workflow_path.empty() &&
           each.check.workflow_path == failure.check.workflow_path;
  });
  return may_come ? Fault::pending : Fault::untested;
}

}  // namespace

bool is_counterpart(const Check& on_tip, const std::string& job) {
  return without_shard(on_tip.name) == without_shard(job);
}

ReadCheck timed_out_if_hung(ReadCheck read, Duration timeout, Instant now) {
  auto& check = read.check;
  if (check.outcome == Outcome::pending && check.kind != CheckKind::workflow && check.started_at != Instant{} &&
      now >= check.started_at + timeout) {
    check.outcome = Outcome::timed_out;
    read.failures = JobFailures{};
  }
  return read;
}

Fault whose_fault(const std::vector<ReadCheck>& failures, const std::vector<ReadCheck>& on_tip) {
  auto fault = failures.empty() ? Fault::own : Fault::of_the_tip;
  for (const auto& failure : failures) fault = std::max(fault, fault_for(failure, on_tip));
  return fault;
}

bool has_recovered(const Strings& jobs, const std::vector<Check>& on_tip) {
  return std::ranges::any_of(jobs, [&](const std::string& job) {
    bool green = false;
    for (const auto& check : on_tip) {
      if (!is_counterpart(check, job)) continue;
      if (!passed(check)) return false;
      green = green || check.outcome == Outcome::success;
    }
    return green;
  });
}

}  // namespace mergebot::queue
