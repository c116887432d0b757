#pragma once

#include <optional>
#include <string>

#include "forge/ci.hpp"
#include "forge/event.hpp"
#include "rest/json.hpp"

/// The objects that every forge describes alike. All throw json::Malformed.
namespace mergebot::rest {

/// "ghost" for a deleted user.
[[nodiscard]] std::string read_login(json::Value user);
/// Only a full hex id passes, since it ends up in git's arguments.
[[nodiscard]] Sha read_sha(json::Value value);
[[nodiscard]] Sha read_optional_sha(json::Value value);
[[nodiscard]] int read_number(json::Value value);
[[nodiscard]] std::string read_label(json::Value label);
[[nodiscard]] Strings read_labels(json::Value labels);
[[nodiscard]] forge::Repository read_repository(json::Value repository);
[[nodiscard]] Issue read_issue(json::Value issue);
[[nodiscard]] Comment read_comment(json::Value comment, int issue);
/// For lists that span issues, where only a URL tells which one a comment is on.
[[nodiscard]] Comment read_comment_of_any_issue(json::Value comment);
[[nodiscard]] forge::Artifact read_artifact(json::Value artifact);
/// From the webhook `push`. Nothing for a tag.
[[nodiscard]] std::optional<forge::Pushed> read_pushed(json::Value payload);

}  // namespace mergebot::rest
