#include <catch2/catch.hpp>

#include "store/ci.hpp"
#include "store/pulls.hpp"
#include "store/repos.hpp"
#include "store/store.hpp"
#include "store/trunk.hpp"
#include "store/trunk_breakages.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::store {
namespace {

Instant day(std::int64_t number) { return Instant(std::chrono::days(number)); }

void in_new_store(const std::function<void(Db&, RepoId)>& work) {
  const testing::TemporaryDirectory directory;
  Store(directory.path() / "db").write([&](Db& db) { work(db, reserve_repo(db, "acme/widgets")); });
}

/// A character for each shard on each commit: "." passed, "x" failed, "-" was skipped and "_" did not report.
/// Commit N is seen on day N.
void add_history(Db& db, RepoId repo, std::string_view picture) {
  std::int64_t position = 0;
  for (const auto shards : split(picture, " ")) {
    ++position;
    add_trunk_commit(db, repo, {.sha = std::to_string(position), .position = position, .seen_at = day(position)});
    CiReport report{
        .runs = {{.id = 1, .suite_id = 1, .name = "pull", .path = "pull.yml", .outcome = Outcome::success}}};
    for (std::size_t i = 0; i < shards.size(); ++i) {
      if (shards[i] == '_') continue;
      const auto not_passed = shards[i] == 'x' ? Outcome::failure : Outcome::skipped;
      report.check_runs.push_back({.id = std::ssize(report.check_runs) + 1,
                                   .suite_id = 1,
                                   .name = "test (" + std::to_string(i + 1) + ", 2)",
                                   .app = "github-actions",
                                   .outcome = shards[i] == '.' ? Outcome::success : not_passed,
                                   .completed_at = day(position)});
    }
    const auto results = attempts_in(report, "bot");
    replace_trunk_results(db, repo, position, results, day(position));
    replace_green_workflows(db, repo, position, green_workflows(results));
  }
}

}  // namespace

TEST_CASE("a breakage runs from the last pass to the next") {
  // The last good commit, the first bad one and the fix.
  const auto row = GENERATE(table<std::string, std::string>({
      {". x x", "1 2 none"},
      {". x x . .", "1 2 4"},
      {". x . x", "3 4 none"},
      {". _ - x", "1 4 none"},
      {"x x", "none 1 none"},
      {". x - _", "1 2 none"},
      {".. x. -. -.", "1 2 none"},
      {".. x. _. _.", "1 2 3"},
      {".. x. _x", "1 2 none"},
      {".. .x x.", "none 3 none"},
  }));
  CAPTURE(std::get<0>(row));
  in_new_store([&](Db& db, RepoId repo) {
    add_history(db, repo, std::get<0>(row));
    const auto found = breakages(db, repo).at(0);
    const TrunkCommit none{.sha = "none"};
    CHECK(join({found.last_good.value_or(none).sha, found.first_bad.sha, found.fixed_by.value_or(none).sha}, " ") ==
          std::get<1>(row));
  });
}

TEST_CASE("a job's history has the wanted shards within the window, in order") {
  in_new_store([](Db& db, RepoId repo) {
    add_history(db, repo, "x.. .x. ..x");
    Strings found;
    for (const auto& result : job_history(
             db, repo, [](const auto& name) { return !contains(name, "3"); }, day(2))) {
      found.push_back(result.commit + (failed(result.check) ? "x" : "."));
    }
    CHECK(found == Strings{"2.", "2x", "3.", "3."});
  });
}

TEST_CASE("pruning keeps what is recent, and the newest commits however old") {
  in_new_store([](Db& db, RepoId repo) {
    add_history(db, repo, ".x " + join(Strings(59, "."), " "));
    const auto left_after = [&](Instant before, int keep) {
      for (bool more = true; more;) more = prune_trunk(db, repo, before, keep);
      return trunk_commits(db, repo, 100).size();
    };
    CHECK(left_after(day(1), 5) == 60);
    CHECK(trunk_jobs(db, repo).size() == 2);
    CHECK(left_after(day(51), 5) == 10);
    CHECK(trunk_jobs(db, repo).size() == 1);
    CHECK(left_after(day(1000), 5) == 5);
    CHECK(job_history(
              db, repo, [](const auto&) { return true; }, day(0))
              .size() == 5);
  });
}

TEST_CASE("CI is unused once it is old and no open PR or retained commit has its head") {
  in_new_store([](Db& db, RepoId repo) {
    add_history(db, repo, ".");
    note_pull(db, repo, {.number = 1, .head = "open"});
    note_pull(db, repo, {.number = 2, .open = false, .head = "closed"});
    for (const auto* head : {"1", "open", "closed", "recent"}) {
      note_ci(db, repo, WorkflowRun{.id = 1, .head = head, .updated_at = day(1)});
      note_ci(db, repo, CheckRun{.id = 1, .head = head, .started_at = day(1)});
      note_ci(db, repo, CommitStatus{.id = 1, .head = head, .created_at = day(1)});
    }
    note_ci(db, repo, CommitStatus{.id = 2, .head = "recent", .created_at = day(9)});
    CHECK(unused_ci_heads(db, repo, day(5)) == Strings{"closed"});
    forget_ci(db, repo, "closed");
    CHECK_FALSE(has_ci(db, repo, "closed"));
    CHECK(has_ci(db, repo, "open"));
  });
}

}  // namespace mergebot::store
