#pragma once

#include <vector>

#include "core/model/ci.hpp"
#include "core/signal/signal_report.hpp"
#include "core/signal/test_results.hpp"
#include "engine/features/diagnosis/ports.hpp"

namespace mergebot::engine {

struct SourceReports {
  TestResults results;
  int artifacts = 0;
};

/// The test reports of one finished run.
struct RunReports {
  std::map<std::string, SourceReports> sources;  // see report_source()
  std::vector<UnreadArtifact> unread;

  [[nodiscard]] TestResults results() const;
};

/// The problem of an artifact that is too old to be had.
constexpr std::string_view expired_artifact = "it has expired";

/// Reads the artifacts that `ci.test_reports` names. What has been read before comes from the store.
[[nodiscard]] RunReports reports_of_run(const DiagnosisPorts& ports, const WorkflowRun& run);

/// Calls `write` for each item, in transactions short enough not to hold up webhooks.
template <typename Items, typename Write>
void write_in_batches(const DiagnosisPorts& ports, const Items& items, Write write) {
  constexpr int batch_size = 2000;
  for (auto item = items.begin(); item != items.end();) {
    ports.repo.write([&](const Transaction& tx) {
      for (int done = 0; done < batch_size && item != items.end(); ++done) write(tx, *item++);
    });
  }
}

}  // namespace mergebot::engine
