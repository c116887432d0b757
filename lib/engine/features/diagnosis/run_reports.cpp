#include "engine/features/diagnosis/run_reports.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "base/wildcard.hpp"
#include "reports/junit.hpp"
#include "store/test_reports.hpp"

namespace mergebot::engine {
namespace {

constexpr std::int64_t max_artifact_megabytes = 100;
constexpr std::int64_t max_artifact_bytes = max_artifact_megabytes << 20;
constexpr int max_reports_of_run = 500;
constexpr std::size_t max_tests_of_run = 2'000'000;

std::vector<forge::Artifact> listed_artifacts(const DiagnosisPorts& ports, const WorkflowRun& run) {
  auto known = ports.repo.query(store::run_artifacts, run);
  if (known) return std::move(*known);
  auto artifacts = ports.logs.artifacts(run.id);
  ports.repo.write([&](const Transaction& tx) { store::save_run_artifacts(tx.db, tx.repo, run, artifacts, tx.now); });
  return artifacts;
}

/// Throws InputError if it cannot be had.
std::string downloaded_artifact(const DiagnosisPorts& ports, const forge::Artifact& artifact) {
  std::string zip;
  bool too_large = artifact.size > max_artifact_bytes;
  const auto keep = [&](std::string_view piece) {
    too_large = too_large || zip.size() + piece.size() > max_artifact_bytes;
    if (!too_large) zip += piece;
    return !too_large;
  };
  const bool found = !artifact.expired && !too_large && ports.logs.download_artifact(artifact.id, keep);
  if (too_large) throw InputError(fmt::format("it is larger than the limit of {} MB", max_artifact_megabytes));
  if (!found) throw InputError(std::string(expired_artifact));
  return zip;
}

store::TestArtifact read_test_artifact(const DiagnosisPorts& ports, const forge::Artifact& artifact) {
  NamedResults named;
  try {
    named = reports::read_test_reports(downloaded_artifact(ports, artifact));
  } catch (const InputError& error) {
    return {.problem = error.what()};
  }
  TestResults results;
  write_in_batches(ports, named, [&](const Transaction& tx, const auto& test) {
    results[store::test_id(tx.db, tx.repo, test.first, tx.now)] = test.second;
  });
  return {.results = pack_results(results)};
}

store::TestArtifact remembered_test_artifact(const DiagnosisPorts& ports, const forge::Artifact& artifact) {
  // PRs that share a merge base want its reports at the same moment.
  const auto turn = ports.repo.take_turn("artifact " + std::to_string(artifact.id));
  auto known = ports.repo.query(store::test_artifact, artifact.id);
  if (known) return std::move(*known);
  auto read = read_test_artifact(ports, artifact);
  ports.repo.write(
      [&](const Transaction& tx) { store::save_test_artifact(tx.db, tx.repo, artifact.id, read, tx.now); });
  return read;
}

}  // namespace

TestResults RunReports::results() const {
  TestResults all;
  for (const auto& [name, source] : sources) {
    for (const auto& [test, state] : source.results) add_result(all, test, state);
  }
  return all;
}

RunReports reports_of_run(const DiagnosisPorts& ports, const WorkflowRun& run) {
  const auto& wanted = ports.repo.settings().ci.test_reports;
  RunReports reports;
  auto current = join(wanted, ", ");
  try {
    int count = 0;
    std::size_t tests = 0;
    for (const auto& artifact : listed_artifacts(ports, run)) {
      if (!matches_any(wanted, artifact.name)) continue;
      current = artifact.name;
      if (++count > max_reports_of_run || tests > max_tests_of_run) {
        reports.unread.push_back({current, fmt::format("the run is past the limit of {} reports or {} tests",
                                                       max_reports_of_run, max_tests_of_run)});
        break;
      }
      const auto read = remembered_test_artifact(ports, artifact);
      if (!read.problem.empty()) reports.unread.push_back({current, read.problem});
      auto& source = reports.sources[report_source(current)];
      ++source.artifacts;
      tests -= source.results.size();
      unpack_results(read.results, source.results);
      tests += source.results.size();
    }
  } catch (const forge::Refused& refusal) {
    // Not remembered, as an admin may grant the missing permission.
    reports.unread.push_back({current, refusal.what()});
  }
  return reports;
}

}  // namespace mergebot::engine
