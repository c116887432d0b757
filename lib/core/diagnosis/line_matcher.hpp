#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "core/diagnosis/tool_entry.hpp"

namespace mergebot {

/// A rule of a compiled-in entry. There is one object for each, and they lie in the order in which they are asked.
struct KnownRule : LineRule {
  std::size_t tool = 0;  // its entry's place in tool_entries()
  std::size_t place = 0;

  [[nodiscard]] bool matches(std::string_view line) const;
  /// Of a line that it matches: what its groups take, joined by ": ", or `whole` if it has none.
  [[nodiscard]] std::string captured(std::string_view line, std::string_view whole) const;
  /// The sum of the numbers that its groups take.
  [[nodiscard]] std::int64_t sum(std::string_view line) const;
  [[nodiscard]] std::size_t length_matched(std::string_view line) const;
};

/// Adds the rules that match, in one pass over the line. It leaves out those that conditional_rules() gives.
void add_matching_rules(std::string_view line, std::vector<const KnownRule*>& rules);

/// A tool's rules that apply only for a while. They would match too many lines to be tried on all.
[[nodiscard]] const std::vector<const KnownRule*>& conditional_rules(std::size_t tool);

/// The tools that a command runs.
[[nodiscard]] std::vector<std::size_t> tools_run_by(std::string_view command);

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
