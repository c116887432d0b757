#include "core/gate/wording.hpp"

#include <fmt/core.h>

namespace mergebot {
namespace {

/// Half of what a comment holds, which leaves room for the text around it.
constexpr std::size_t room_for_blockers = 32'000;

/// The sentence, and as many lines of its list as fit.
std::string cause_within(std::string_view cause, std::size_t room) {
  std::string shown;
  std::size_t left_out = 0;
  for (const auto line : split_lines(cause)) {
    if (!shown.empty() && (left_out > 0 || shown.size() + line.size() > room)) {
      ++left_out;
    } else {
      shown.append(line).push_back('\n');
    }
  }
  return left_out == 0 ? shown : fmt::format("{}  - and {}\n", shown, counted_noun(left_out, "more line"));
}

std::string describe_one_blocker(const Blocker& blocker, std::string_view mention, std::size_t room) {
  auto text = "- " + cause_within(blocker.cause, room);
  if (blocker.next_step.empty()) return text;
  const auto next_step = replace_all(blocker.next_step, "@bot", mention);
  if (contains(blocker.cause, "\n")) return fmt::format("{}\n  {}\n", text, next_step);
  return fmt::format("{} {}\n", trim(text), next_step);
}

}  // namespace

std::string cause_with_list(std::string_view sentence, const Strings& items) {
  std::string cause(sentence);
  for (const auto& item : items) cause.append("\n  - ").append(item);
  return cause;
}

std::string counted_noun(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_blockers(const std::vector<Blocker>& blockers, std::string_view handle) {
  const auto mention = fmt::format("@{}", handle);
  // One long list must not crowd out the other causes, so the longest give way first.
  for (auto room = room_for_blockers;; room /= 2) {
    std::string text;
    std::size_t shown = 0;
    for (const auto& blocker : blockers) {
      const auto item = describe_one_blocker(blocker, mention, room);
      if (text.size() + item.size() > room_for_blockers) break;
      text += item;
      ++shown;
    }
    if (shown == blockers.size()) return text;
    if (room == 0) return fmt::format("{}- and {}\n", text, counted_noun(blockers.size() - shown, "more cause"));
  }
}

}  // namespace mergebot
