#pragma once

#include <optional>

#include "core/model/pull.hpp"
#include "core/model/timeline.hpp"
#include "forge/repository.hpp"
#include "rest/json.hpp"

/// Gitea's objects as our own. All throw json::Malformed.
namespace mergebot::gitea {

namespace json = rest::json;

/// Private also if its owner is hidden from strangers.
[[nodiscard]] forge::Repository read_repository(json::Value repository);
/// Without requested reviewers, among whom Gitea also counts those who have answered.
[[nodiscard]] Pull read_pull(json::Value pull);
/// Nothing for a draft, or for a request for a review, which Gitea keeps in the same list.
[[nodiscard]] std::optional<Review> read_review(json::Value review);
/// Nothing for an entry of a timeline that the bot has no use for.
[[nodiscard]] std::optional<PullEvent> read_pull_event(json::Value entry);
/// From an activity that moved a branch. `before` is empty if the activity does not tell.
[[nodiscard]] Push read_push(json::Value activity);

}  // namespace mergebot::gitea
