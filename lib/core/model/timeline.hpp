#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/pull.hpp"

/// Who did what to a PR or a branch, by the forge's own record. A commit's author and committer prove nothing.
namespace mergebot {

enum class PullEventKind { base_changed, drafted, readied, review_requested, review_unrequested, labeled, unlabeled };

struct PullEvent {
  PullEventKind kind = PullEventKind::labeled;
  Instant time;
  std::string actor;
  /// The label; the login whose review was asked for; or the former base, which GitHub does not tell.
  std::string subject;

  bool operator==(const PullEvent&) const = default;
};

/// Oldest first.
using Timeline = std::vector<PullEvent>;

/// A retarget on the bot's own record.
struct BaseChange {
  Instant time;
  std::string former_branch;
  Sha former_tip;
  bool inferred = false;  // no webhook told of it: the base was found changed, and `time` is only the latest possible
};

/// One move of a branch, whether by git or by a button.
struct Push {
  Sha before;  // empty if the branch is new
  Sha after;   // empty if it was deleted
  std::string pusher;
  Instant time;

  bool operator==(const Push&) const = default;
};

/// Oldest first.
using Pushes = std::vector<Push>;

/// The last event of that kind and, unless `subject` is empty, about that subject in any letter case.
[[nodiscard]] std::optional<PullEvent> last_event(const Timeline& timeline, PullEventKind kind,
                                                  std::string_view subject = {});

}  // namespace mergebot
