#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "base/time.hpp"

/// What a decision asks to have done to one PR or issue. Each can safely be done twice.
namespace mergebot {

struct PostComment {
  std::string body;
};
struct AddLabels {
  Strings names;
};
struct RemoveLabel {
  std::string name;
};
struct ThumbsUp {
  std::int64_t comment = 0;
};
struct ClosePull {};

/// An entry of the audit log. An empty actor is the bot.
struct Audit {
  std::string actor;
  std::string action;
  std::string detail;
  bool bypass = false;  // it went round the gate, or a part of it
};

/// Judge the merge again at this time, even if nothing has happened.
struct WakeAt {
  Instant time;
};
/// Judge the merge again on facts read afresh.
struct Recheck {};
/// Take a turn on the target branch, and judge the merge there.
struct TryLanding {};

using Effect =
    std::variant<PostComment, AddLabels, RemoveLabel, ThumbsUp, ClosePull, Audit, WakeAt, Recheck, TryLanding>;
using Effects = std::vector<Effect>;

constexpr std::string_view merging_label = "merging";
constexpr std::string_view merged_label = "Merged";
constexpr std::string_view reverted_label = "Reverted";

}  // namespace mergebot
