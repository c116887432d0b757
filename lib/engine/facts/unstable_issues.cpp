#include "engine/facts/unstable_issues.hpp"

#include <algorithm>
#include <map>

#include "engine/facts/evidence.hpp"
#include "engine/repo/merges.hpp"

namespace mergebot::engine {

std::optional<std::string> job_marked_by(const FactPorts& ports, const Issue& issue) {
  auto job = job_called_unstable(issue);
  return job && ports.members.role_of(issue.author) >= Role::write ? job : std::nullopt;
}

std::optional<std::string> job_marked_by(const FactPorts& ports, int issue) {
  try {
    return job_marked_by(ports, ports.issues.issue(issue));
  } catch (const forge::Refused&) {
    return std::nullopt;  // deleted, or moved out of reach
  }
}

void save_unstable_jobs(const Transaction& tx, const UnstableJobs& jobs) {
  bool changed = false;
  for (const auto& [issue, job] : jobs) changed |= store::set_unstable_issue(tx.db, tx.repo, issue, job);
  if (!changed) return;
  reconsider_all(tx);
  tx.announce(ExcusesChanged{});
}

void confirm_unstable_issues(const FactPorts& ports, const std::vector<Check>& checks) {
  const auto marks = ports.repo.read([&](store::Db& db) { return unstable_marks(db, ports.repo); });
  UnstableJobs jobs;
  for (const auto& mark : marks) {
    const std::vector alone{mark};
    const auto relies_on_it = [&](const Check& check) {
      return !passed(check) && unstable_mark_of(check, alone) != nullptr;
    };
    if (mark.issue != 0 && std::ranges::any_of(checks, relies_on_it)) jobs[mark.issue] = std::nullopt;
  }
  if (jobs.empty()) return;
  std::vector<std::function<void()>> reads;
  for (auto& entry : jobs) reads.emplace_back([&] { entry.second = job_marked_by(ports, entry.first); });
  ports.run_jobs(reads);
  ports.repo.write([&](const Transaction& tx) { save_unstable_jobs(tx, jobs); });
}

}  // namespace mergebot::engine
