#include "core/checks/job_conditions.hpp"

#include <catch2/catch.hpp>

#include "reports/workflow_file.hpp"

namespace mergebot {

TEST_CASE("a condition is never true for a PR only if the event decides it") {
  const auto [condition, never] = GENERATE(table<std::string, bool>({
      {"github.event_name == 'push'", true},
      {"${{ github.event_name != 'pull_request' }}", true},
      {"github.ref == 'refs/heads/main' && github.repository == 'acme/widgets'", true},
      {"always() && (startsWith(github.ref, 'refs/tags/') || gitea.ref_name == 'main')", true},
      {R"(contains(fromJSON('["push", "schedule"]'), github.event_name))", true},
      {"!github.event.pull_request", true},
      {"", false},
      {"github.event_name == 'Pull_Request'", false},
      {"github.event_name == 'push' || contains(github.event.pull_request.labels.*.name, 'gpu')", false},
      {"!(github.event_name == 'push' && inputs.fast)", false},
      {"needs.changes.outputs.code == 'true'", false},
      {"github.event_name == 'push' && (", false},
      {std::string(3000, '('), false},
  }));
  CAPTURE(condition);
  CHECK(is_never_true(condition, {"pull_request", "topic"}) == never);
}

TEST_CASE("a job never runs if what it needs, or the job in the workflow that it calls, never does") {
  const std::string main = ".github/workflows/ci.yml";
  const std::string called = ".github/workflows/_linux.yml";
  WorkflowFiles files;
  files[main] =
      reports::read_workflow(main,
                             "on: push\njobs:\n  test: {}\n  pack: {if: \"github.ref == 'refs/heads/main'\"}\n"
                             "  ship: {needs: pack}\n  tell: {needs: pack, if: always()}\n"
                             "  linux: {uses: ./.github/workflows/_linux.yml}\n")
          .value();
  files[called] =
      reports::read_workflow(called, "on: workflow_call\njobs:\n  a: {}\n  b: {if: github.ref_name == 'main'}\n")
          .value();
  Strings never;
  for (const auto* job : {"test", "pack", "ship", "tell", "linux / a", "linux / b", "unknown"}) {
    if (never_runs(files, main, job, {"push", "topic"})) never.emplace_back(job);
  }
  CHECK(never == Strings{"pack", "ship", "linux / b"});
}

}  // namespace mergebot
