#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace mergebot {

struct LogLine {
  std::string_view text;  // without timestamp, colours, `##[error]`, or what a wrapper such as Docker put before it
  bool stamped = false;   // it had a timestamp, as lines of an Actions log do
  bool flagged = false;   // it had `##[error]`
};

/// Cuts a stream into the lines that steps printed, leaving out the scripts and inputs that Actions echoes.
class LogLines {
 public:
  /// The rest of a longer line is dropped.
  static constexpr std::size_t max_line_bytes = 8192;

  LogLines(std::function<void(const LogLine&)> on_line, std::function<void()> on_new_step);

  void feed(std::string_view bytes);
  void finish();

 private:
  /// A script can open a group called "Run ..." too, so its lines are held until it is clear whose it is.
  enum class Group { none, undecided, echo };

  struct HeldLine {
    std::string text;
    bool stamped = false;
  };

  void take(std::string_view raw);
  void take_in_group(std::string_view text, bool stamped);
  void release_held();
  void emit(std::string_view text, bool stamped) const;

  std::function<void(const LogLine&)> on_line_;
  std::function<void()> on_new_step_;
  std::string partial_;
  std::string colourless_;
  Group group_ = Group::none;
  std::vector<HeldLine> held_;
};

}  // namespace mergebot
