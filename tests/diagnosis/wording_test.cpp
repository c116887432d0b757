#include <catch2/catch.hpp>

#include "core/diagnosis/ci_comment.hpp"
#include "core/diagnosis/retry.hpp"

namespace mergebot {
namespace {

using Catch::Contains;

Check failure_of_class(FailureClass failure_class, const std::string& name, const std::string& line) {
  return {.name = name,
          .outcome = Outcome::failure,
          .url = "https://ci.example/1",
          .failure_class = failure_class,
          .failure_line = line,
          .evidence = "The evidence."};
}

TEST_CASE("the CI comment has the verdict, the commits, the counts, the links and a section for each class") {
  Settings settings;
  settings.ci.links = {{"Docs [new]", "https://docs.example/{pr}"}};
  settings.trunk.stable_branch = "stable";
  const CiOverview overview{.pull = 12,
                            .head = "aaaaaaaaaa",
                            .merge_base = "bbbbbbbbbb",
                            .target = "main",
                            .checks = {failure_of_class(FailureClass::broken_trunk, "pull / old", "FAILED old"),
                                       failure_of_class(FailureClass::new_failure, "pull / mine", "FAILED mine"),
                                       {.name = "pull", .kind = CheckKind::workflow},
                                       {.name = "pull / slow"},
                                       {.name = "pull / build", .outcome = Outcome::success}},
                            .verdict = {.blockers = {{BlockerKind::check_failed, "2 checks failed."}}},
                            .lost_signal = "- `pull / gone`\n"};
  CHECK(ci_comment(overview, settings, "bot") == R"(<!-- mergebot:ci-status -->
### Blocked

Commit aaaaaaa, with merge base bbbbbbb: 2 failed, 1 pending, 1 passed.

[Docs \[new\]](https://docs.example/12)

#### NEW FAILURE (1)

- [`pull / mine`](https://ci.example/1)
  - `FAILED mine`
  - The evidence.

#### BROKEN TRUNK (1)

To test on a green commit, rebase onto `stable`: `@bot rebase -s`.

- [`pull / old`](https://ci.example/1)
  - `FAILED old`
  - The evidence.

#### NO SIGNAL

- `pull / gone`)");
}

TEST_CASE("the CI comment says so when an unrelated failure stops the merge") {
  const CiOverview overview{.checks = {failure_of_class(FailureClass::flaky, "pull / test", "x")},
                            .verdict = {.blockers = {{BlockerKind::check_failed, "1 check failed."}}}};
  CHECK_THAT(ci_comment(overview, {}, "bot"), Contains("FLAKY") && Contains("`@bot status` says why"));
}

TEST_CASE("a log's text stays in its code span") {
  const CiOverview overview{
      .checks = {failure_of_class(FailureClass::new_failure, "job", "` @ana\n# <!-- mergebot:ci-status -->")}};
  CHECK_THAT(ci_comment(overview, {}, "bot"), Contains("\n  - `` ` @ana # <!-- mergebot :ci-status --> ``\n"));
}

TEST_CASE("the CI comment fits GitHub's limit and keeps every section, whatever it is given") {
  Settings settings;
  CiOverview overview{.verdict = {.blockers = {{BlockerKind::draft, std::string(6900, 'd')}}},
                      .lost_signal = std::string(15360, 's')};
  for (int i = 0; i < 480; ++i) {
    settings.ci.links[std::to_string(i)] = "https://example.com/" + std::string(100, 'u');
    overview.checks.push_back(
        failure_of_class(static_cast<FailureClass>(i % 6), std::string(500, 'n'), std::string(5000, '`')));
  }
  const auto text = ci_comment(overview, settings, "bot");
  CHECK(text.size() <= 65536);
  for (const auto* heading : {"NEW FAILURE (80)", "FLAKY (80)", "BROKEN TRUNK (80)", "QUARANTINED (80)",
                              "UNSTABLE (80)", "NO SIGNAL", " more\n"}) {
    CHECK(contains(text, heading));
  }
}

TEST_CASE("retry accounts for every failed check") {
  const auto job = [](std::int64_t suite, const char* name, Outcome outcome) {
    return CheckRun{.id = suite * 10 + static_cast<int>(outcome),
                    .suite_id = suite,
                    .name = name,
                    .app = "github-actions",
                    .outcome = outcome};
  };
  const CiReport report{.runs = {{.id = 1, .suite_id = 1, .name = "pull", .outcome = Outcome::failure},
                                 {.id = 2, .suite_id = 2, .name = "slow"},
                                 {.id = 3, .suite_id = 3, .name = "typo", .outcome = Outcome::startup_failure}},
                        .check_runs = {job(1, "test", Outcome::failure), job(1, "build", Outcome::success),
                                       job(2, "gpu", Outcome::failure)},
                        .statuses = {{.context = "DCO", .outcome = Outcome::failure}}};
  CHECK_THAT(retry_reply(plan_retry(report, "bot"), "abc", "GitHub"),
             Contains("Running again on abc: `pull / test`.") && Contains("sooner: `slow / gpu`.") &&
                 Contains("come from: `DCO`.") && Contains("push: `typo`."));
  CHECK_THAT(retry_reply(plan_retry({}, "bot"), "abc", "GitHub"), Contains("nothing to retry"));
}

}  // namespace
}  // namespace mergebot
