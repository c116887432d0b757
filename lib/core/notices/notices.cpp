#include "core/notices/notices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace mergebot {
namespace {

constexpr std::size_t longest_notice_title = 200;
constexpr std::size_t longest_notice_detail = 1000;

struct Headline {
  std::string_view action;
  std::optional<NoticeKind> kind;
  std::string_view words;
};

constexpr std::array<Headline, 8> headlines{{
    {"trunk_red", NoticeKind::trunk_red, "The default branch is red"},
    {"trunk_green", NoticeKind::trunk_green, "The default branch is green again"},
    {"queue_held", NoticeKind::queue_held, "The merge queue is held"},
    {"reverted", NoticeKind::revert, "Reverted"},
    {"force_merged", std::nullopt, "Merged by force"},
    {"merged", std::nullopt, "Merged past a part of the gate"},
    {"landed_outside", std::nullopt, "Landed without the bot"},
    {"reverted_in_freeze", std::nullopt, "Reverted during a freeze"},
}};

Headline headline_of(const Audit& entry) {
  const auto* const found = std::ranges::find(headlines, entry.action, &Headline::action);
  return found == headlines.end() ? Headline{.words = entry.action} : *found;
}

/// Slack pings on `<!channel>`, others on a plain `@channel`, which a space of no width breaks.
std::string inert_in_chat(std::string_view text, std::size_t max_bytes) {
  const auto line = shorten(one_line(text), max_bytes);
  return replace_all(replace_all(replace_all(replace_all(line, "&", "&amp;"), "<", "&lt;"), ">", "&gt;"), "@",
                     "@\u200B");
}

}  // namespace

bool is_newsworthy(const Audit& entry) { return entry.bypass || headline_of(entry).kind; }

Strings channels_for(const Audit& entry, const Settings& settings) {
  const auto own_kind = headline_of(entry).kind;
  const auto fits = [&](NoticeKind kind) { return kind == own_kind || (kind == NoticeKind::bypass && entry.bypass); };
  Strings channels;
  for (const auto& [channel, kinds] : settings.notify) {
    if (std::ranges::any_of(kinds, fits)) channels.push_back(channel);
  }
  return channels;
}

std::string notice_text(const Audit& entry, const NoticeSubject& subject) {
  auto text = fmt::format("{}: {}", headline_of(entry).words, subject.repository);
  if (subject.pull != 0) text += fmt::format("#{}", subject.pull);
  if (!subject.title.empty()) text += fmt::format(" \"{}\"", inert_in_chat(subject.title, longest_notice_title));
  if (!entry.actor.empty()) text += ", by " + inert_in_chat(entry.actor, longest_notice_title);
  return fmt::format("{}\n{}\n{}", text, inert_in_chat(entry.detail, longest_notice_detail), subject.url);
}

}  // namespace mergebot
