#include "engine/features/diagnosis/log_reading.hpp"

#include "base/errors.hpp"
#include "engine/facts/investigation.hpp"
#include "engine/facts/job_failures.hpp"
#include "engine/facts/pull_checks.hpp"
#include "engine/features/diagnosis/reporting.hpp"
#include "engine/repo/merges.hpp"
#include "store/merges.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

/// When only the CI comment or the API would show the result.
struct Diagnose {
  static constexpr Kind kind{.name = "diagnose", .lane = {"diagnosis"}, .urgency = forge::Urgency::cosmetic};
  int number = 0;
  Comparison comparison;

  void fields(auto& each) {
    each("pulls", comparison.pulls);
    each("head", comparison.head);
    each("onto", comparison.branch);
    each("merge_base", comparison.merge_base);
    each("fixes", comparison.fixes);
  }
};

struct DiagnoseForMerge : Diagnose {
  static constexpr Kind kind{.name = "diagnose_for_merge", .lane = Diagnose::kind.lane};
};

template <typename Task>
Step diagnose_head(const DiagnosisPorts& ports, const Task& task, Run& run) {
  const auto& repo = ports.repo;
  const auto& asked = task.comparison;
  const auto pull = repo.query(store::known_pull, asked.pulls.back());
  if (!pull || !pull->open || pull->head != asked.head) return run.done();
  // The mirror may have been lost since this was asked for.
  std::vector commits{asked.head, asked.merge_base};
  std::erase(commits, "");
  if (!ports.mirror.fetch(commits)) throw TransientError("a commit of the PR cannot be fetched yet");
  const auto comparison = with_own_landings(repo, ports.mirror, asked);

  auto checks = recall_checks(ports, task.number, comparison.head);
  int logs_left = std::numeric_limits<int>::max();
  if (!investigate(ports, comparison, checks, logs_left).empty()) return run.wait_until(repo.now() + log_retry_delay);
  return run.done([&](const Transaction& tx) {
    // Another task may have read the logs. A merge command may be under way too, and this runs after it.
    tx.announce(JudgementWanted{task.number});
    schedule_ci_report(tx, comparison.pulls.back());
  });
}

}  // namespace

Duties<DiagnosisPorts> log_reading_duties() {
  return {{diagnose_head<Diagnose>}, {diagnose_head<DiagnoseForMerge>, {.give_up = give_up_merge}}};
}

void tell_diagnosis(const Transaction& tx, const DiagnosisWanted& wanted) {
  const Diagnose task{wanted.asked_on, {wanted.pulls, wanted.head, wanted.branch, wanted.merge_base, wanted.fixes}};
  store::merges_with_head(tx.db, tx.repo, wanted.head).empty() ? tx.schedule(task)
                                                               : tx.schedule(DiagnoseForMerge{task});
}

}  // namespace mergebot::engine
