#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/checks/checks.hpp"
#include "core/queue/records.hpp"

/// What the queue says, in Markdown.
namespace mergebot::queue {

/// A list with each check's link and failure line.
[[nodiscard]] std::string list_of_failures(const std::vector<Check>& failures);

/// Why the last entry of that failed candidate leaves.
[[nodiscard]] std::string blame_text(const std::string& branch, const Trial& trial);
[[nodiscard]] std::string landed_on_another_tip(const std::string& branch, const Sha& tested);
[[nodiscard]] std::string try_started(const Trial& trial);
[[nodiscard]] std::string try_report(const std::string& branch, const Trial& trial);

[[nodiscard]] std::string held_by_conflict(const std::vector<int>& ahead, const Strings& paths);
[[nodiscard]] std::string held_as_empty(const std::vector<int>& ahead);
[[nodiscard]] std::string held_by_shared_pull(int pull, int asked_on);
[[nodiscard]] std::string held_by_red_tip(const std::string& branch, const std::vector<Check>& failures);
[[nodiscard]] std::string held_by_freeze(std::string_view cause);

}  // namespace mergebot::queue
