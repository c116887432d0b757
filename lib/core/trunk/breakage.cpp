#include "core/trunk/breakage.hpp"

#include <algorithm>

#include "core/checks/check_names.hpp"

namespace mergebot {
namespace {

bool has_whole_evidence(const TrunkResult& result) {
  return is_red(result.check.outcome) && result.failures && !result.failures->signatures.empty() &&
         !result.failures->incomplete && !result.failures->runner_lost;
}

}  // namespace

std::string Breakage::line() const {
  if (!first.failures) return "";
  const auto& logged = first.failures->line;
  const bool is_about_them =
      failures.empty() || failures.size() == named_failures(*first.failures).size() ||
      std::ranges::any_of(failures, [&](const std::string& failure) { return contains(logged, failure); });
  return is_about_them ? logged : failures.front();
}

bool Breakage::has_culprit() const {
  return suspects() == 1 || (suspects() > 1 && first_bad.pull != 0 &&
                             std::ranges::count(suspect_commits, first_bad.pull, &TrunkCommit::pull) == suspects());
}

bool Breakage::is_quarantined(const std::vector<QuarantineMark>& marks) const {
  // A result that has anything else is told apart into breakages of its own, unless its log does not name it.
  if (!newest.failures || newest.failures->incomplete || failures.empty()) return false;
  const auto& now = *newest.failures;
  const bool named_all = now.only_tests || !now.errors.empty();
  const bool are_tests = std::ranges::all_of(failures, [&](const auto& each) { return includes(now.tests, each); });
  return named_all && are_tests && wholly_quarantined({.tests = failures, .only_tests = true}, marks);
}

void join_across_shards(std::vector<Breakage>& of_shards) {
  std::ranges::stable_sort(of_shards, {}, [](const Breakage& each) { return each.first_bad.position; });
  for (auto later = of_shards.begin(); later != of_shards.end();) {
    const auto earlier = std::find_if(of_shards.begin(), later, [&](const Breakage& other) {
      return !later->failures.empty() && other.failures == later->failures && other.fixed_by &&
             other.fixed_by->position == later->first_bad.position;
    });
    if (earlier == later) {
      ++later;
      continue;
    }
    earlier->newest = later->newest;
    earlier->fixed_by = later->fixed_by;
    later = of_shards.erase(later);
  }
}

bool is_unfixed(const Breakage& breakage, std::int64_t tip_position, Instant now, Duration window) {
  return !breakage.fixed_by &&
         (breakage.newest.position == tip_position || now - breakage.newest.check.finished_at <= window);
}

bool makes_trunk_red(const std::string& job, const TrunkSettings& settings) {
  return settings.required.empty() || any_selects(settings.required, job);
}

bool points_at_pull(const Breakage& breakage, Instant now, Duration window) {
  return !breakage.fixed_by && breakage.has_culprit() && breakage.first_bad.pull != 0 &&
         !breakage.first_bad.is_revert && breakage.first.failures && !breakage.first.failures->runner_lost &&
         now - breakage.first.check.finished_at <= window;
}

RevertStep next_revert_step(const Breakage& breakage, const std::vector<TrunkResult>& on_culprit,
                            const std::optional<OwnRerun>& rerun, const TrunkSettings& settings) {
  const auto& failure = breakage.first;
  const bool parent_is_green = breakage.has_culprit() && breakage.last_good->required == Outcome::success;
  if (!settings.auto_revert || !any_selects(settings.required, breakage.job()) || !parent_is_green ||
      breakage.fixed_by || failure.check.kind != CheckKind::job || !failure.latest || !has_whole_evidence(failure)) {
    return RevertStep::nothing;
  }
  if (!rerun) return RevertStep::rerun;
  if (!rerun->granted || failure.check.id <= rerun->last_check) return RevertStep::nothing;

  // Every attempt must agree: one that passed or failed otherwise shows that the commit alone does not decide it.
  bool failed_before = false;
  for (const auto& attempt : on_culprit) {
    if (attempt.check.name != breakage.job() || attempt.check.run_id != rerun->run) continue;
    if (attempt.check.outcome == Outcome::success) return RevertStep::nothing;
    if (!has_whole_evidence(attempt)) continue;
    if (attempt.failures->signatures != failure.failures->signatures) return RevertStep::nothing;
    failed_before = failed_before || attempt.check.id <= rerun->last_check;
  }
  return failed_before ? RevertStep::revert : RevertStep::nothing;
}

}  // namespace mergebot
