#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/diagnosis/log_lines.hpp"
#include "core/diagnosis/step_failures.hpp"

namespace mergebot {

/// Says what each line of one step is, knowing which tools run in it and which heading each has printed last.
class LineJudge {
 public:
  void note_command(std::string_view command);

  /// The result holds until the next call. Its text is empty if a wrapper's prefix was all that the line had.
  [[nodiscard]] JudgedLine judge(const LogLine& line);
  /// The heading that belongs before the last line when it is shown.
  [[nodiscard]] std::string_view heading_shown() const { return heading_shown_; }
  /// The context rules that the last line matched too.
  [[nodiscard]] const std::vector<const KnownRule*>& contexts() const { return contexts_; }

 private:
  struct ToolState {
    bool running = false;
    std::string heading;
    std::int64_t heading_at = 0;  // 0 if there is none
  };

  void find_rules(const LogLine& line, std::string_view text, bool indented);
  [[nodiscard]] bool has_heading(const KnownRule& rule) const;
  void follow(const KnownRule& rule, std::string_view text);
  void watch(std::size_t tool);

  std::map<std::size_t, ToolState> tools_;
  std::vector<const KnownRule*> watched_;  // the conditional rules that may apply now
  std::vector<const KnownRule*> found_;
  std::vector<const KnownRule*> contexts_;
  std::string scope_;
  std::string heading_shown_;
  std::int64_t number_ = 0;
};

}  // namespace mergebot
