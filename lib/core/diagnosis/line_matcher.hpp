#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "core/diagnosis/failure_patterns.hpp"

namespace mergebot {

/// The first of failure_patterns() that matches, or null. One pass over the line tries them all.
[[nodiscard]] const FailurePattern* pattern_of_line(std::string_view line);

/// What the pattern's groups take from a line that it matches. For any other pattern, the line.
[[nodiscard]] std::string captured_text(const FailurePattern& pattern, std::string_view line);

/// A repository's patterns, which match anywhere in a line. One that does not compile matches nothing.
class OwnPatterns {
 public:
  explicit OwnPatterns(const Strings& patterns);
  ~OwnPatterns();
  OwnPatterns(const OwnPatterns&) = delete;
  OwnPatterns& operator=(const OwnPatterns&) = delete;

  /// The place in the list of the first that matches.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view line) const;

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace mergebot
