#include "engine/features/trunk/view.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <set>
#include <unordered_map>

#include "core/diagnosis/shards.hpp"
#include "engine/features/trunk/assessment.hpp"
#include "engine/repo/policy.hpp"
#include "store/repos.hpp"
#include "store/trunk.hpp"
#include "store/trunk_breakages.hpp"

namespace mergebot::engine {
namespace {

constexpr std::size_t most_flaky_tests_shown = 1000;

std::vector<TrunkRow> trunk_rows(store::Db& db, store::RepoId repo, const std::vector<TrunkCommit>& commits) {
  if (commits.empty()) return {};
  std::unordered_map<std::int64_t, std::vector<TrunkCell>> cells_of_job;
  store::each_brief_result(db, repo, commits.back().position, [&](store::BriefResult result) {
    auto& cells = cells_of_job.try_emplace(result.job, commits.size()).first->second;
    auto& cell = cells.at(static_cast<std::size_t>(commits.front().position - result.position));
    if (!result.latest) {
      if (is_red(result.outcome) && cell.earlier_failures++ == 0) cell.earlier_url = std::move(result.url);
    } else if (!cell.outcome || !is_red(*cell.outcome)) {
      cell = {result.outcome, cell.earlier_failures, std::move(result.url), std::move(result.line),
              std::move(cell.earlier_url)};
    }
  });
  std::vector<TrunkRow> rows;
  for (auto& job : store::trunk_jobs(db, repo)) {
    if (auto cells = cells_of_job.extract(job.id)) rows.push_back({std::move(job.name), std::move(cells.mapped())});
  }
  return rows;
}

}  // namespace

bool TestsView::is_quarantined(const FlakyTest& test) const {
  return std::ranges::any_of(quarantined, [&](const auto& each) { return names_test(each.mark.test, test.signature); });
}

std::optional<TrunkView> view_trunk(store::Store& store, std::string_view repository, int most_commits, Instant now) {
  return store.read([&](store::Db& db) -> std::optional<TrunkView> {
    const auto repo = store::repo_named(db, repository);
    if (!repo) return std::nullopt;
    const auto settings = policy::settings_of(db, repo->id);
    TrunkView view{.branch = repo->remote.default_branch,
                   .issue = store::trunk_issue(db, repo->id).number,
                   .commits = store::trunk_commits(db, repo->id, most_commits)};
    view.rows = trunk_rows(db, repo->id, view.commits);
    if (const auto& name = settings.trunk.stable_branch) {
      const auto known = store::stable_branch(db, repo->id);
      view.stable = known.name == *name ? known : store::StableBranch{.name = *name};
    }
    const auto all = store::breakages(db, repo->id);
    const auto red = counting_breakages(db, repo->id, all, settings, now);
    view.red = !red.empty();
    view.has_results = !store::trunk_jobs(db, repo->id).empty();
    for (const auto& each : all) {
      const auto is_it = [&](const Breakage& other) {
        return other.job() == each.job() && other.failures == each.failures;
      };
      view.breakages.push_back({each, std::ranges::any_of(red, is_it)});
    }
    return view;
  });
}

std::optional<TestsView> view_tests(store::Store& store, std::string_view repository, Instant now) {
  return store.read([&](store::Db& db) -> std::optional<TestsView> {
    const auto repo = store::repo_named(db, repository);
    if (!repo) return std::nullopt;
    const auto ci = policy::settings_of(db, repo->id).ci;
    TestsView view{.since = now - ci.flaky_window, .reads_reports = !ci.test_reports.empty()};
    std::set<std::string> families;
    for (const auto& job : store::jobs_with_signatures(db, repo->id, view.since)) families.insert(without_shard(job));
    std::unordered_map<std::string, std::string> family_of;
    for (const auto& job : store::trunk_jobs(db, repo->id)) family_of[job.name] = without_shard(job.name);
    const auto reverts = store::trunk_reverts(db, repo->id);
    for (const auto& family : families) {
      const auto history = store::job_history(
          db, repo->id, [&](const std::string& name) { return family_of.at(name) == family; }, view.since);
      std::ranges::move(flaky_tests_in(family, history, reverts), std::back_inserter(view.flaky));
    }
    std::ranges::stable_sort(view.flaky, std::greater{}, &FlakyTest::failures);
    view.flaky_total = view.flaky.size();
    view.flaky.resize(std::min(view.flaky.size(), most_flaky_tests_shown));
    const auto watched = store::quarantines(db, repo->id);
    for (const auto& mark : store::quarantine_marks(db, repo->id, ci)) {
      const auto known = std::ranges::find(watched, mark, &store::Quarantine::mark);
      view.quarantined.push_back(known == watched.end() ? store::Quarantine{mark, now} : *known);
    }
    view.idle = store::idle_tests(db, repo->id, view.since);
    return view;
  });
}

}  // namespace mergebot::engine
