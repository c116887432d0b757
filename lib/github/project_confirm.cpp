#include <algorithm>
#include <atomic>
#include <functional>
#include <span>
#include <utility>

#include "base/side_by_side.hpp"
#include "core/checks/checks.hpp"
#include "github/ci_readers.hpp"
#include "github/project.hpp"

/// Confirms what webhooks have told of hundreds of jobs, without reading them all again.
namespace mergebot::github {
namespace {

/// A job of Actions keeps its result, and running it again makes another. A check that a step or an app has made can
/// change at any time.
bool is_final(const CheckRun& check) {
  return check.outcome != Outcome::pending && check.in_workflow() && run_in_address(check.url) != 0;
}

/// Puts what `page` says in the place of what was heard. False if it lists other checks, or contradicts a final one.
bool confirm_page(const json::Document& page, std::span<CheckRun> heard, std::size_t total) {
  if (std::cmp_not_equal(page["total_count"].integer(), total)) return false;
  const auto listed = mapped(page["check_runs"].items(), read_check_run);
  const auto agrees = [](const CheckRun& told, const CheckRun& read) {
    return told.id == read.id && told.suite_id == read.suite_id && (!is_final(told) || told.outcome == read.outcome);
  };
  if (!std::ranges::equal(heard, listed, agrees)) return false;
  std::ranges::copy(listed, heard.begin());
  return true;
}

}  // namespace

/// The suites show every run and how it ended, and the first page of checks shows how many there are and the newest.
std::optional<CiReport> Project::confirm_ci(const Sha& commit, const CiReport& heard) {
  const auto total = heard.check_runs.size();
  // A suite that has failed looks the same after another failure, or another attempt.
  if (total <= dialect.page_size || !std::ranges::all_of(heard.runs, is_passing, &WorkflowRun::outcome))
    return std::nullopt;
  CiReport report = heard;
  std::ranges::sort(report.check_runs, std::greater(), &CheckRun::id);

  std::atomic<bool> confirmed = true;
  const auto confirm_runs = [&] {
    auto suites = suites_of(commit);
    std::erase_if(suites, std::not_fn(&Suite::of_actions));
    const auto is_heard = [&](const Suite& suite) {
      const auto run = std::ranges::find(heard.runs, suite.id, &WorkflowRun::suite_id);
      return run != heard.runs.end() && run->outcome == suite.outcome;
    };
    if (suites.size() != heard.runs.size() || !std::ranges::all_of(suites, is_heard)) confirmed = false;
  };
  std::vector<std::function<void()>> reads{confirm_runs, [&] { report.statuses = statuses_of(commit); }};
  for (std::size_t first = 0; first < total; first += dialect.page_size) {
    const auto page = std::span(report.check_runs).subspan(first, std::min(dialect.page_size, total - first));
    if (first > 0 && std::ranges::all_of(page, is_final)) continue;
    reads.emplace_back([&, page, number = first / dialect.page_size + 1] {
      const auto target = rest::page_target(check_runs_of(commit), dialect, number);
      if (!confirm_page(get(target).document(), page, total)) confirmed = false;
    });
  }
  side_by_side(reads);
  return confirmed ? std::optional(std::move(report)) : std::nullopt;
}

}  // namespace mergebot::github
