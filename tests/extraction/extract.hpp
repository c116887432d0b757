#pragma once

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

}  // namespace mergebot
