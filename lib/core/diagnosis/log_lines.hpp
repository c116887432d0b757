#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace mergebot {

struct LogLine {
  std::string_view text;  // without timestamp, colours or `##[error]`
  bool stamped = false;   // the text has timestamps, as an Actions log does
  bool flagged = false;   // it had `##[error]` or `::error::`
};

/// What Actions says of a step before it runs.
struct StepHeader {
  Strings commands;  // the lines of its script, or the action's name
  bool script = false;
};

/// Cuts a stream into steps and the lines that they printed, leaving out the scripts and inputs that Actions echoes.
class LogLines {
 public:
  /// The rest of a longer line is dropped.
  static constexpr std::size_t max_line_bytes = 8192;

  LogLines(std::function<void(const LogLine&)> on_line, std::function<void(const StepHeader&)> on_new_step);

  void feed(std::string_view bytes);
  void finish();

 private:
  /// A script can open a group called "Run ..." too, so its lines are held until it is clear whose it is.
  enum class Group { none, undecided, script, inputs };

  void take(std::string_view raw);
  void take_in_group(std::string_view text);
  void begin_step(bool script);
  void leave_group();
  void emit(std::string_view text) const;

  std::function<void(const LogLine&)> on_line_;
  std::function<void(const StepHeader&)> on_new_step_;
  std::string partial_;
  std::string colourless_;
  Group group_ = Group::none;
  std::string title_;
  bool output_follows_inputs_ = false;  // Gitea's runner may leave the group open while the step runs
  Strings held_;
  bool stamped_ = false;
};

}  // namespace mergebot
