#include "core/diagnosis/log_lines.hpp"

#include <re2/re2.h>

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

/// "2026-01-31T09:30:00.1234567Z "
bool drop_timestamp(std::string_view& text) {
  if (text.size() < 20 || text[4] != '-' || text[10] != 'T' || text[13] != ':') return false;
  const auto zone = text.substr(0, 32).find('Z', 19);
  if (zone == std::string_view::npos) return false;
  text.remove_prefix(std::min(text.size(), zone + 2));
  return true;
}

std::string_view without_colours(std::string_view text, std::string& buffer) {
  auto escape = text.find('\x1b');
  if (escape == std::string_view::npos) return text;
  buffer.clear();
  for (; escape != std::string_view::npos; escape = text.find('\x1b')) {
    buffer += text.substr(0, escape);
    text.remove_prefix(escape + 1);
    if (drop_prefix(text, "]")) {  // a hyperlink or a title, up to BEL or the next escape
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

/// BuildKit's "#12 3.456 ", "12: " of `ctest -V`, and "[rank0]: " of a distributed Python program.
void drop_wrapper(std::string_view& text) {
  if (text.empty() || (text[0] != '#' && !text.starts_with("[rank") && (text[0] < '0' || text[0] > '9'))) return;
  static const RE2 wrapper(R"(#\d+ \d+\.\d+ |\d+: |\[rank\d+\]: ?)", RE2::Latin1);
  re2::StringPiece rest(text.data(), text.size());
  if (RE2::Consume(&rest, wrapper)) text = {rest.data(), rest.size()};
}

}  // namespace

LogLines::LogLines(std::function<void(const LogLine&)> on_line, std::function<void()> on_new_step)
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
  release_held();
}

void LogLines::take(std::string_view raw) {
  drop_prefix(raw, "\xEF\xBB\xBF");
  const bool stamped = drop_timestamp(raw);
  if (group_ == Group::undecided && held_.empty() && raw.starts_with(echoed_script_colour)) {
    group_ = Group::echo;
    on_new_step_();
  }
  auto text = without_colours(raw, colourless_);
  while (!text.empty() && (text.back() == ' ' || text.back() == '\t')) text.remove_suffix(1);
  if (text.empty()) return;

  if (text.starts_with("##[group]") || text == "##[endgroup]") {
    release_held();
    if (text.starts_with("##[group]Run ")) group_ = Group::undecided;
  } else if (group_ == Group::none || text.starts_with("##[error]")) {
    release_held();
    emit(text, stamped);
  } else if (group_ == Group::undecided) {
    take_in_group(text, stamped);
  }
}

void LogLines::take_in_group(std::string_view text, bool stamped) {
  const bool ends_script = text.starts_with("shell: ") && text.find("{0}") != std::string_view::npos;
  if (ends_script || (held_.empty() && (text == "with:" || text == "env:"))) {
    held_.clear();
    group_ = Group::echo;
    on_new_step_();
    return;
  }
  held_.push_back({std::string(text), stamped});
  if (held_.size() == max_held_lines) release_held();
}

void LogLines::release_held() {
  group_ = Group::none;
  for (const auto& line : held_) emit(line.text, line.stamped);
  held_.clear();
}

void LogLines::emit(std::string_view text, bool stamped) const {
  const bool flagged = drop_prefix(text, "##[error]");
  drop_wrapper(text);
  on_line_({text, stamped, flagged});
}

}  // namespace mergebot
