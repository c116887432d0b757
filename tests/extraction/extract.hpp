#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "core/diagnosis/extraction.hpp"

namespace mergebot {

/// As Actions stores it.
inline std::string with_timestamps(std::string_view log) {
  std::string stamped = "\xEF\xBB\xBF";
  for (const auto line : split_lines(log)) stamped += "2026-01-31T09:30:00.1234567Z " + std::string(line) + "\r\n";
  return stamped;
}

inline JobFailures extract_plain(std::string_view text, const Strings& own_patterns = {}) {
  FailureExtractor extractor(own_patterns);
  extractor.feed(text);
  return extractor.finish();
}

inline JobFailures extract(std::string_view log, const Strings& own_patterns = {}) {
  return extract_plain(with_timestamps(log), own_patterns);
}

inline const std::string known_failure = "FAILED t.py::test_old - AssertionError: wrong total\n";
inline const std::string exit_one = "##[error]Process completed with exit code 1.\n";

inline std::string step(const std::string& script, const std::string& output) {
  return "##[group]Run " + script + "\n\x1b[36;1m" + script + "\x1b[0m\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n" +
         output;
}

/// Whether a job that printed `here` could be excused by one that printed `there`.
inline bool excusable(const std::string& here, const std::string& there) {
  const auto ours = extract(here);
  return !ours.incomplete && !ours.signatures.empty() &&
         std::ranges::includes(extract(there).signatures, ours.signatures);
}

}  // namespace mergebot
