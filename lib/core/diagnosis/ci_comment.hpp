#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/gate/gate.hpp"

namespace mergebot {

constexpr std::string_view ci_comment_marker = "<!-- mergebot:ci-status -->";

struct CiOverview {
  int pull = 0;
  Sha head;
  Sha merge_base;  // empty if there is none
  std::string target;
  std::vector<Check> checks;  // classified
  Verdict verdict;
  std::string lost_signal;  // Markdown
};

/// "Ready to merge", "Waiting" or "Blocked".
[[nodiscard]] std::string_view verdict_title(const Verdict& verdict);

/// Starts with the marker, fits in a comment, and is the same for the same facts.
[[nodiscard]] std::string ci_comment(const CiOverview& overview, const Settings& settings, std::string_view handle);

}  // namespace mergebot
