#pragma once

#include <optional>
#include <string>

#include "store/sent_reports.hpp"
#include "store/store.hpp"

namespace mergebot::engine {

enum class ReportFormat { log, junit };

/// Reads what a CI sent for one of its checks, and has those judge again who wait for it. Nothing if the repository is
/// unknown. Throws InputError for a report that cannot be read, or for one too many.
[[nodiscard]] std::optional<JobFailures> receive_report(store::Store& store, const std::string& repository,
                                                        const store::ReportPlace& place, ReportFormat format,
                                                        const std::string& body, Instant now);

}  // namespace mergebot::engine
