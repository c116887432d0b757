#include "core/diagnosis/log_lines.hpp"

#include <algorithm>
#include <utility>

namespace mergebot {
namespace {

constexpr std::size_t max_held_lines = 500;
constexpr std::string_view echoed_script_colour = "\x1b[36;1m";

bool drop_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// "2026-01-31T09:30:00.1234567Z ", or the same in brackets as Jenkins has it.
bool drop_timestamp(std::string_view& text) {
  const std::size_t bracket = text.starts_with('[') ? 1 : 0;
  const auto time = text.substr(bracket, 32);
  if (time.size() < 20 || time[4] != '-' || time[10] != 'T' || time[13] != ':') return false;
  const auto zone = time.find('Z', 19);
  if (zone == std::string_view::npos) return false;
  text.remove_prefix(std::min(text.size(), zone + 2 + 2 * bracket));
  return true;
}

/// GitHub rewrites "::error file=a.py::text" as "##[error]text", and Gitea keeps it.
bool drop_error_mark(std::string_view& text) {
  if (drop_prefix(text, "##[error]") || drop_prefix(text, "::error::")) return true;
  const auto end = text.starts_with("::error ") ? text.find("::", 2) : std::string_view::npos;
  if (end != std::string_view::npos) text.remove_prefix(end + 2);
  return end != std::string_view::npos;
}

std::string_view without_colours(std::string_view text, std::string& buffer) {
  auto escape = text.find('\x1b');
  if (escape == std::string_view::npos) return text;
  buffer.clear();
  for (; escape != std::string_view::npos; escape = text.find('\x1b')) {
    buffer += text.substr(0, escape);
    text.remove_prefix(escape + 1);
    // A hyperlink, a title or Buildkite's timestamp, up to BEL or the next escape.
    if (drop_prefix(text, "]") || drop_prefix(text, "_")) {
      text.remove_prefix(std::min(text.size(), text.find_first_of("\a\x1b")));
      drop_prefix(text, "\a");
      continue;
    }
    const char last_parameter = drop_prefix(text, "[") ? '?' : '/';
    while (!text.empty() && text.front() >= ' ' && text.front() <= last_parameter) text.remove_prefix(1);
    if (!text.empty()) text.remove_prefix(1);
  }
  return buffer += text;
}

}  // namespace

LogLines::LogLines(std::function<void(const LogLine&)> on_line, std::function<void(const StepHeader&)> on_new_step)
    : on_line_(std::move(on_line)), on_new_step_(std::move(on_new_step)) {}

void LogLines::feed(std::string_view bytes) {
  // A progress bar ends its lines with CR alone. Each search is kept until it is passed, so no byte is read again.
  auto newline = bytes.find('\n');
  auto carriage_return = bytes.find('\r');
  for (std::size_t start = 0; start < bytes.size();) {
    if (newline < start) newline = bytes.find('\n', start);
    if (carriage_return < start) carriage_return = bytes.find('\r', start);
    const auto end = std::min({newline, carriage_return, bytes.size()});
    const auto piece = bytes.substr(start, std::min(end - start, max_line_bytes - partial_.size()));
    if (end == bytes.size()) {
      partial_ += piece;
    } else if (partial_.empty()) {
      take(piece);
    } else {
      take(partial_ += piece);
      partial_.clear();
    }
    start = end + 1;
  }
}

void LogLines::finish() {
  take(std::exchange(partial_, {}));
  leave_group();
}

void LogLines::take(std::string_view raw) {
  drop_prefix(raw, "\xEF\xBB\xBF");
  stamped_ = drop_timestamp(raw) || stamped_;
  if (group_ == Group::undecided && held_.empty() && raw.starts_with(echoed_script_colour)) group_ = Group::script;
  auto text = without_colours(raw, colourless_);
  while (!text.empty() && (text.back() == ' ' || text.back() == '\t')) text.remove_suffix(1);
  if (text.empty()) return;

  const bool marked = text.front() == '#' || text.front() == ':';
  if (marked && (drop_prefix(text, "##[group]") || drop_prefix(text, "::group::"))) {
    leave_group();
    if (!drop_prefix(text, "Run ")) return;
    group_ = Group::undecided;
    title_ = text;
    output_follows_inputs_ = contains(raw, "::group::");
  } else if (marked && (text == "##[endgroup]" || text == "::endgroup::")) {
    leave_group();
  } else if (group_ == Group::none || text.starts_with("##[error]")) {
    if (group_ != Group::none) leave_group();
    emit(text);
  } else {
    take_in_group(text);
  }
}

void LogLines::take_in_group(std::string_view text) {
  const bool lists_inputs = text == "with:" || text == "env:";
  if (group_ == Group::inputs) {
    if (!output_follows_inputs_ || lists_inputs || text.front() == ' ') return;
    leave_group();
    emit(text);
  } else if (text.starts_with("shell: ") && (output_follows_inputs_ || contains(text, "{0}"))) {
    begin_step(true);
  } else if (held_.empty() && lists_inputs) {
    begin_step(false);
  } else if (held_.size() < max_held_lines) {
    held_.emplace_back(text);
  } else if (group_ == Group::undecided) {
    leave_group();
    emit(text);
  }
}

void LogLines::begin_step(bool script) {
  StepHeader header{.commands = {title_}, .script = script};
  for (auto& line : held_) header.commands.push_back(std::move(line));
  held_.clear();
  group_ = Group::inputs;
  on_new_step_(header);
}

void LogLines::leave_group() {
  if (group_ == Group::script) begin_step(true);
  group_ = Group::none;
  for (const auto& line : held_) emit(line);
  held_.clear();
}

void LogLines::emit(std::string_view text) const {
  const bool flagged = drop_error_mark(text);
  on_line_({text, stamped_, flagged});
}

}  // namespace mergebot
