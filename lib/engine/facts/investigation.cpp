#include "engine/facts/investigation.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>
#include <utility>

#include "base/errors.hpp"
#include "engine/facts/job_failures.hpp"

namespace mergebot::engine {
namespace {

constexpr std::size_t logs_side_by_side = 4;

bool same_diagnosis(const Check& left, const Check& right) {
  return std::tie(left.failure_class, left.failure_line, left.evidence) ==
         std::tie(right.failure_class, right.failure_line, right.evidence);
}

}  // namespace

DiagnosisNeeds investigate(const FactPorts& ports, const Comparison& comparison, std::vector<Check>& checks,
                           int& logs_left) {
  std::set<std::int64_t> tried;
  auto needs = classify_from_store(ports.repo, comparison, checks);
  for (bool looked = false;;) {
    std::vector<std::function<void()>> jobs;
    if (needs.merge_base && !std::exchange(looked, true)) {
      jobs.emplace_back([&] { look_at_merge_base(ports.repo, ports.ci, comparison.merge_base); });
    }
    for (const auto& log : needs.logs) {
      if (jobs.size() == logs_side_by_side || logs_left == 0) break;
      if (!tried.insert(log.check.id).second) continue;
      --logs_left;
      jobs.emplace_back([&] { static_cast<void>(try_failures_of(ports.repo, ports.logs, log.commit, log.check)); });
    }
    if (jobs.empty()) break;
    ports.run_jobs(jobs);
    const auto before = checks;
    needs = classify_from_store(ports.repo, comparison, checks);
    if (std::ranges::equal(before, checks, same_diagnosis)) continue;
    ports.repo.write([&](const Transaction& tx) {
      tx.announce(DiagnosisChanged{comparison.pulls.back(), comparison.head});
    });
  }
  if (!needs.reruns.empty()) {
    ports.repo.write([&](const Transaction& tx) {
      for (const auto& rerun : needs.reruns) store::add_rerun(tx.db, tx.repo, comparison.head, rerun);
      tx.announce(RerunsWanted{comparison.pulls.back(), comparison.head});
    });
    needs.reruns.clear();
  }
  return needs;
}

void diagnose_from_store(const FactPorts& ports, Situation& situation) {
  const int number = situation.pull().number;
  for (auto& layer : situation.layers) {
    if (classify_from_store(ports.repo, layer.comparison, layer.facts.checks).empty() || !layer.facts.pull.open)
      continue;
    ports.repo.write([&](const Transaction& tx) {
      const auto& with = layer.comparison;
      tx.announce(DiagnosisWanted{number, with.pulls, with.head, with.branch, with.merge_base, with.fixes});
    });
  }
}

void diagnose_in_line(const FactPorts& ports, Situation& situation, int most_logs) {
  for (auto& layer : situation.layers) {
    if (!layer.facts.pull.open) continue;
    try {
      if (investigate(ports, layer.comparison, layer.facts.checks, most_logs).empty()) continue;
    } catch (const TransientError& error) {
      spdlog::info("diagnosis is put off: repo={} pull={} error={}", ports.repo.remote.name, layer.facts.pull.number,
                   one_line(error.what()));
    }
    // A merge that starts now is judged again, which asks for the rest as for any waiting merge.
    ports.repo.write([&](const Transaction& tx) { tx.announce(JudgementWanted{situation.pull().number}); });
  }
}

}  // namespace mergebot::engine
