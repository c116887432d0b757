#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "engine/features/trunk/view.hpp"
#include "server/web/pages.hpp"
#include "server/web/wording.hpp"

namespace mergebot::server::web {

struct RecentTests {
  Instant read_at;
  engine::TestsView view;
};

namespace {

constexpr int commits_in_grid = 100;
constexpr std::size_t most_grid_rows = 500;
constexpr std::size_t most_trunk_list_items = 50;
/// Finding flaky tests takes most of the page's time, and they change slowly.
constexpr Duration life_of_recent_tests = std::chrono::minutes(1);

enum class Shade { absent, passed, pending, other, retried, failed };

Shade shade_of(const engine::TrunkCell& cell) {
  if (!cell.outcome) return Shade::absent;
  if (is_red(*cell.outcome)) return Shade::failed;
  if (*cell.outcome == Outcome::pending) return Shade::pending;
  if (*cell.outcome != Outcome::success) return Shade::other;
  return cell.earlier_failures > 0 ? Shade::retried : Shade::passed;
}

std::string linked_cell(const engine::TrunkCell& cell, const TrunkCommit& commit) {
  const bool red = shade_of(cell) == Shade::failed;
  const std::string what = !red                   ? "failed, and passed on a re-run"
                           : cell.failure.empty() ? "failed"
                                                  : shorten(cell.failure, 120);
  const std::string url = safe_url(red ? cell.url : cell.earlier_url);
  return fmt::format(R"(<td class="{}"><a{} title="{}: {}">{}</a></td>)", red ? "failed" : "retried",
                     url.empty() ? "" : " href=\"" + escape_html(url) + "\"", escape_html(short_sha(commit.sha)),
                     escape_html(what), red ? "×" : "↻");
}

/// Written here and not by the template, and with one cell for each stretch of like results, since a grid has tens of
/// thousands. The stylesheet draws the squares.
Html grid_cells(const engine::TrunkRow& row, const std::vector<TrunkCommit>& commits) {
  std::string markup;
  for (auto cell = row.cells.begin(); cell != row.cells.end();) {
    const Shade shade = shade_of(*cell);
    if (shade >= Shade::retried) {
      markup += linked_cell(*cell, commits.at(cell - row.cells.begin()));
      ++cell;
      continue;
    }
    const auto end = std::find_if(cell, row.cells.end(), [&](const auto& next) { return shade_of(next) != shade; });
    const char* name = shade == Shade::passed    ? "passed"
                       : shade == Shade::pending ? "pending"
                       : shade == Shade::other   ? "skipped"
                                                 : "absent";
    markup += fmt::format(R"(<td class="{0}" colspan="{1}" title="{0}"></td>)", name, end - cell);
    cell = end;
  }
  return {std::move(markup)};
}

/// Jobs that are red now come first, and then those that have failed.
std::vector<const engine::TrunkRow*> rows_to_show(const engine::TrunkView& view, const std::string& filter) {
  std::set<std::string> red;
  for (const auto& each : view.breakages) {
    if (!each.breakage.fixed_by) red.insert(each.breakage.job());
  }
  std::vector<const engine::TrunkRow*> rows;
  for (const auto& row : view.rows) {
    if (contains(lower(row.job), lower(filter))) rows.push_back(&row);
  }
  std::ranges::stable_partition(rows, [](const auto* row) {
    return std::ranges::any_of(row->cells, [](const auto& cell) { return shade_of(cell) >= Shade::retried; });
  });
  std::ranges::stable_partition(rows, [&](const auto* row) { return red.contains(row->job); });
  return rows;
}

Object describe_trunk_commit(const RepoVisit& at, const TrunkCommit& commit) {
  return {{"commit", at.commit(commit.sha)}, {"pull", at.pull(commit.pull)}, {"subject", shorten(commit.title, 200)}};
}

std::size_t number_listed(const RepoVisit& at, std::size_t all) {
  return at.visit.query("all").empty() ? std::min(all, most_trunk_list_items) : all;
}

List describe_breakages(const RepoVisit& at, std::vector<engine::BreakageView> all) {
  std::ranges::stable_sort(all, std::greater{}, [](const engine::BreakageView& each) {
    return std::pair(!each.breakage.fixed_by, each.breakage.first_bad.position);
  });
  all.resize(number_listed(at, all.size()));
  return list_of(all, [&](const engine::BreakageView& each) {
    const Breakage& breakage = each.breakage;
    const bool has_suspects = breakage.suspects() > 1 && !breakage.has_culprit();
    const auto suspect = [&](const TrunkCommit& commit) { return describe_trunk_commit(at, commit); };
    return Object{{"job", breakage.job()},
                  {"state", breakage.fixed_by ? badge("Fixed", "good")
                            : each.counts     ? badge("Red", "bad")
                                              : badge("Red, but tolerated", "wait")},
                  {"when", relative_time(breakage.fixed_by.value_or(breakage.first_bad).seen_at, at.now)},
                  {"first_bad", describe_trunk_commit(at, breakage.first_bad)},
                  {"culprit", breakage.has_culprit()},
                  {"log", safe_url(breakage.first.check.url)},
                  {"revert", each.counts && breakage.has_culprit() && breakage.first_bad.pull != 0
                                 ? revert_command(at.pages.backend.engine.known_handle(), breakage.job())
                                 : ""},
                  {"suspects", has_suspects ? Value(breakage.suspects()) : Value(false)},
                  {"fixed_by", breakage.fixed_by ? Value(describe_trunk_commit(at, *breakage.fixed_by)) : Value(false)},
                  {"suspect_list", has_suspects ? list_of(breakage.suspect_commits, suspect) : List{}},
                  {"failure", shorten(breakage.line(), 500)}};
  });
}

Value describe_stable_branch(const RepoVisit& at, const engine::TrunkView& view) {
  if (!view.stable) return false;
  const auto found = std::ranges::find(view.commits, view.stable->commit, &TrunkCommit::sha);
  const auto behind = found - view.commits.begin();
  return Object{{"name", view.stable->name},
                {"commit", at.commit(view.stable->commit)},
                {"lag", found == view.commits.end() ? ""
                        : behind == 0               ? "up to date"
                                                    : counted(behind, "commit") + " behind"},
                {"refusal", view.stable->refusal}};
}

std::shared_ptr<const RecentTests> recent_tests(const RepoVisit& at) {
  auto kept = at.pages.tests.find(at.repo.id);
  if (kept && at.now - kept->read_at < life_of_recent_tests) return kept;
  auto tests = engine::view_tests(at.pages.backend.store, at.repo.remote.name, at.now).value_or(engine::TestsView{});
  kept = std::make_shared<RecentTests>(RecentTests{at.now, std::move(tests)});
  at.pages.tests.keep(at.repo.id, kept);
  return kept;
}

Object describe_tests(const RepoVisit& at, const RecentTests& recent) {
  const engine::TestsView& tests = recent.view;
  const auto shown = [&](const auto& items) { return std::span(items).first(number_listed(at, items.size())); };
  const auto quarantine = [&](const store::Quarantine& each) {
    return Object{{"name", each.mark.test},
                  {"issue", each.mark.issue == 0 ? "" : at.on_forge(fmt::format("/issues/{}", each.mark.issue))},
                  {"when", relative_time(each.since, at.now)}};
  };
  const auto flaky = [&](const FlakyTest& test) {
    const bool quarantined = tests.is_quarantined(test);
    const auto offer = at.on_forge("/issues/new?title=" + http::percent_encode(disabling_title(test.signature)));
    return Object{{"name", test.signature},
                  {"quarantined", quarantined},
                  {"offer", test.is_test && !quarantined ? offer : ""},
                  {"job", test.job},
                  {"url", safe_url(test.last_url)},
                  {"failures", counted(test.failures, "failure")},
                  {"when", relative_time(test.last_failed_at, at.now)}};
  };
  const auto idle = [&](const store::IdleTest& test) {
    return Object{{"name", test.name},
                  {"workflow", test.workflow},
                  {"url", at.on_forge("/actions/workflows/" +
                                      http::percent_encode(test.workflow.substr(test.workflow.rfind('/') + 1)))},
                  {"why", test.why == store::IdleTest::Why::skipped    ? "Always skipped"
                          : test.why == store::IdleTest::Why::vanished ? "No longer reported"
                                                                       : "Its job has stopped reporting"},
                  {"when", test.last_run_at ? relative_time(*test.last_run_at, at.now) : Html{}}};
  };
  const auto tally = [](std::size_t listed, std::size_t total) {
    return listed == total ? counted(static_cast<std::int64_t>(total), "test")
                           : fmt::format("{} of {} tests", listed, total);
  };
  return {{"window", rough_duration(recent.read_at - tests.since)},
          {"flaky", list_of(shown(tests.flaky), flaky)},
          {"more_flaky", shown(tests.flaky).size() < tests.flaky.size()},
          {"more_idle", shown(tests.idle.tests).size() < tests.idle.tests.size()},
          {"reads_reports", tests.reads_reports || tests.idle.total > 0},
          {"quarantine", list_of(tests.quarantined, quarantine)},
          {"any_quarantine", !tests.quarantined.empty()},
          {"flaky_count", tally(shown(tests.flaky).size(), tests.flaky_total)},
          {"idle", list_of(shown(tests.idle.tests), idle)},
          {"idle_count", tally(shown(tests.idle.tests).size(), tests.idle.total)}};
}

Object describe_trunk(const RepoVisit& at, const engine::TrunkView& view) {
  const std::string filter(trim(at.visit.query("job")));
  auto rows = rows_to_show(view, filter);
  const std::size_t matching = rows.size();
  rows.resize(std::min(matching, most_grid_rows));
  const auto column = [&](const TrunkCommit& commit) {
    Object values = describe_trunk_commit(at, commit);
    values.push_back({"is_stable", view.stable && view.stable->commit == commit.sha});
    return values;
  };
  const auto line = [&](const engine::TrunkRow* row) {
    return Object{{"job", row->job}, {"cells", grid_cells(*row, view.commits)}};
  };
  return {{"branch", view.branch},
          {"state", view.commits.empty() ? badge("No commits yet", "plain")
                    : !view.has_results  ? badge("No results yet", "plain")
                    : view.red           ? badge("Red", "bad")
                                         : badge("Green", "good")},
          {"issue", view.issue == 0 ? "" : at.on_forge(fmt::format("/issues/{}", view.issue))},
          {"stable", describe_stable_branch(at, view)},
          {"filter", filter},
          {"size",
           counted(static_cast<std::int64_t>(matching), "job") + " on " + counted(std::ssize(view.commits), "commit")},
          {"cut", matching > rows.size() ? Value(rows.size()) : Value(false)},
          {"has_rows", !rows.empty()},
          {"columns", list_of(view.commits, column)},
          {"rows", list_of(rows, line)},
          {"more_breakages", number_listed(at, view.breakages.size()) < view.breakages.size()},
          {"breakages", describe_breakages(at, view.breakages)}};
}

}  // namespace

http::Response trunk_page(const RepoVisit& at) {
  const auto view = engine::view_trunk(at.pages.backend.store, at.repo.remote.name, commits_in_grid, at.now);
  if (!view) throw_missing_page();
  Object values = describe_trunk(at, *view);
  values.push_back({"tests", describe_tests(at, *recent_tests(at))});
  return at.render("/trunk", {.name = "trunk", .title = "Trunk", .values = std::move(values), .live = true});
}

}  // namespace mergebot::server::web
