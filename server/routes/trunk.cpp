#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <charconv>

#include "engine/features/trunk/view.hpp"
#include "server/admin.hpp"
#include "server/routes/routes.hpp"

namespace mergebot::server {
namespace {

constexpr int usual_trunk_commits = 50;
constexpr int most_trunk_commits = 500;

template <typename View>
View known_view(std::optional<View> view, const std::string& repository) {
  if (!view) throw NotFound(fmt::format("{} has sent no webhook yet", repository));
  return std::move(*view);
}

int commits_asked_for(const Call& call) {
  if (!call.query.contains("limit")) return usual_trunk_commits;
  const std::string_view text = call.query.at("limit");
  int limit = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), limit);
  if (error != std::errc() || end != text.data() + text.size() || limit < 1 || limit > most_trunk_commits) {
    throw HttpError(400, fmt::format("`limit` must be a whole number from 1 to {}", most_trunk_commits));
  }
  return limit;
}

Json describe_trunk_commit(const std::optional<TrunkCommit>& commit) {
  if (!commit) return {};
  return {{"sha", commit->sha},
          {"title", commit->title},
          {"pull", or_null(commit->pull)},
          {"seen_at", format_time(commit->seen_at)},
          {"required", name_of(commit->required)}};
}

Json describe_trunk_row(const engine::TrunkRow& row) {
  const auto result_in = [](const engine::TrunkCell& cell) {
    return cell.outcome ? Json(name_of(*cell.outcome)) : Json();
  };
  return {{"name", row.job}, {"results", mapped(row.cells, result_in)}};
}

Json describe_breakage(const engine::BreakageView& view) {
  const auto& breakage = view.breakage;
  return {{"job", breakage.job()},
          {"counts", view.counts},
          {"failure", or_null(breakage.line())},
          {"failures", breakage.failures},
          {"url", or_null(breakage.first.check.url)},
          {"first_bad", describe_trunk_commit(breakage.first_bad)},
          {"last_good", describe_trunk_commit(breakage.last_good)},
          {"suspects", or_null(breakage.suspects())},
          {"suspect_commits", mapped(breakage.suspect_commits, describe_trunk_commit)},
          {"fixed_by", describe_trunk_commit(breakage.fixed_by)}};
}

Json describe_stable_branch(const std::optional<store::StableBranch>& stable) {
  if (!stable) return {};
  return {{"name", stable->name}, {"sha", or_null(stable->commit)}, {"refusal", or_null(stable->refusal)}};
}

http::Response get_trunk(const Backend& backend, const Call& call) {
  const auto repository = subject_of(call);
  const auto view = known_view(
      engine::view_trunk(backend.store, repository, commits_asked_for(call), backend.clock.now()), repository);
  return json_response({{"branch", or_null(view.branch)},
                        {"red", view.red},
                        {"issue", or_null(view.issue)},
                        {"stable_branch", describe_stable_branch(view.stable)},
                        {"breakages", mapped(view.breakages, describe_breakage)},
                        {"commits", mapped(view.commits, describe_trunk_commit)},
                        {"jobs", mapped(view.rows, describe_trunk_row)}});
}

Json describe_flaky_test(const engine::TestsView& view, const std::string& home, const FlakyTest& test) {
  const bool quarantined = view.is_quarantined(test);
  const auto title = disabling_title(test.signature);
  const Json offer{{"title", title}, {"url", home + "/issues/new?title=" + http::percent_encode(title)}};
  const auto describe_flake = [](const Flake& flake) {
    return Json{{"failed_on", flake.failed_on}, {"passed_on", flake.passed_on}};
  };
  return {{"test", test.signature},
          {"job", test.job},
          {"failures", test.failures},
          {"last_failed_at", format_time(test.last_failed_at)},
          {"evidence", mapped(test.evidence, describe_flake)},
          {"quarantined", quarantined},
          {"quarantine_issue", test.is_test && !quarantined ? offer : Json()}};
}

Json describe_idle_test(const store::IdleTest& test) {
  return {{"test", test.name},
          {"workflow", test.workflow},
          {"why", name_of(test.why)},
          {"last_listed_at", format_time(test.last_listed_at)},
          {"last_run_at", or_null(test.last_run_at)}};
}

Json describe_quarantine(const store::Quarantine& quarantine) {
  return {{"test", quarantine.mark.test},
          {"issue", or_null(quarantine.mark.issue)},
          {"since", format_time(quarantine.since)},
          {"passing", quarantine.said_to_pass}};
}

http::Response get_tests(const Backend& backend, const Call& call) {
  const auto repository = subject_of(call);
  const auto view = known_view(engine::view_tests(backend.store, repository, backend.clock.now()), repository);
  const auto home = backend.engine.site().url + "/" + repository;
  const auto describe_flaky = [&](const FlakyTest& test) { return describe_flaky_test(view, home, test); };
  return json_response({{"since", format_time(view.since)},
                        {"flaky_total", view.flaky_total},
                        {"flaky", mapped(view.flaky, describe_flaky)},
                        {"quarantined", mapped(view.quarantined, describe_quarantine)},
                        {"not_run_total", view.idle.total},
                        {"not_run", mapped(view.idle.tests, describe_idle_test)}});
}

}  // namespace

void add_trunk_routes(Routes& routes, const Backend& backend) {
  const std::string root = "/api/v1/repos/{owner}/{name}/";
  routes.push_back({"GET", root + "trunk", on(backend.pools.database, std::bind_front(get_trunk, backend))});
  routes.push_back({"GET", root + "tests", on(backend.pools.database, std::bind_front(get_tests, backend))});
}

}  // namespace mergebot::server
