#include "reports/workflow.hpp"

#include <catch2/catch.hpp>

#include <map>
#include <vector>

namespace mergebot::reports {
namespace {

const std::string folder = ".github/workflows/";

/// "file:line: cause" for the workflow a.yml.
std::string error_among(const std::string& own, const std::string& called = {}) {
  std::map<std::string, std::string> files{{folder + "a.yml", own}};
  if (!called.empty()) files[folder + "b.yml"] = called;
  const auto error = find_workflow_error(folder + "a.yml", [&](const std::string& path) {
    return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
  });
  return error ? error->file.substr(folder.size()) + ":" + std::to_string(error->line) + ": " + error->cause : "none";
}

const std::string one_job = "jobs:\n  test:\n    runs-on: linux\n";
const std::string caller = "on: push\njobs:\n  test:\n    uses: ./.github/workflows/b.yml\n";
const std::string takes_os = "on:\n  workflow_call:\n    inputs:\n      os: {required: true}\n" + one_job;

}  // namespace

TEST_CASE("a workflow's error is found, with its file and line") {
  struct Sample {
    std::string own;
    std::string called;
    std::string error;
  };
  const std::vector<Sample> samples{
      {"on: push\n" + one_job + "    steps:\n      - run: make ${{ matrix.os }}\n", "", "none"},
      {"on: push\njobs:\n  test:\n    runs-on: linux: large\n", "", "a.yml:4: this is not valid YAML"},
      {"on: push\n" + one_job + "    runs-on: mac\n", "", "a.yml:5: `runs-on` is given twice"},
      {"", "", "a.yml:0: there is no key on"},
      {"on: push\n", "", "a.yml:0: there are no jobs"},
      {"on: push\njobs:\n  test:\n    name: x\n", "", "a.yml:3: the job test has neither"},
      {"on: push\n" + one_job + "    needs: build\n", "", "a.yml:5: test needs build"},
      {"on: push\n" + one_job + "    steps:\n      - name: x\n", "", "a.yml:6: a step must have"},
      {caller, "on: [workflow_call]\n" + one_job, "none"},
      {caller, "on: workflow_call\njobs:\n  test: a: b\n", "b.yml:3: this is not valid YAML"},
      {caller, "", "a.yml:4: ./.github/workflows/b.yml does not exist"},
      {caller, "on: push\n" + one_job, "a.yml:4: ./.github/workflows/b.yml does not run on workflow_call"},
      {caller + "    with: {OS: mac}\n", takes_os, "none"},
      {caller, takes_os, "a.yml:4: ./.github/workflows/b.yml requires the input os"},
      {caller + "    with:\n      arch: arm\n", takes_os, "a.yml:6: ./.github/workflows/b.yml has no input arch"},
      {"on: push\njobs:\n  test:\n    uses: ./../b.yml\n", "", "a.yml:4: ./../b.yml is not a YAML file"},
      {"on: push\njobs:\n  test:\n    uses: acme/ci/.github/workflows/b.yml@v1\n", "", "none"},
      {caller, "on: workflow_call\njobs:\n  again:\n    uses: ./.github/workflows/b.yml\n", "none"},
  };
  for (const auto& sample : samples) {
    CAPTURE(sample.own, sample.called);
    CHECK_THAT(error_among(sample.own, sample.called), Catch::StartsWith(sample.error));
  }
}

}  // namespace mergebot::reports
