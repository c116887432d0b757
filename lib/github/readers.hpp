#pragma once

#include <optional>
#include <string>

#include "forge/forge.hpp"
#include "github/dialect.hpp"

/// GitHub's objects as our own, whether REST or a webhook brought them. All throw json::Malformed.
namespace mergebot::github {

/// "ghost" for a deleted user.
[[nodiscard]] std::string read_login(json::Value user);
/// Only a full hex id passes, since it ends up in git's arguments.
[[nodiscard]] Sha read_sha(json::Value value);
[[nodiscard]] int read_number(json::Value value);
[[nodiscard]] std::string read_label(json::Value label);
[[nodiscard]] Role read_role(json::Value permission);
[[nodiscard]] forge::Repository read_repository(json::Value repository);

[[nodiscard]] Pull read_pull(json::Value pull);
[[nodiscard]] Issue read_issue(json::Value issue);
/// Nothing if it has not been submitted.
[[nodiscard]] std::optional<Review> read_review(json::Value review);
[[nodiscard]] Comment read_comment(json::Value comment, int issue);
/// For lists that span issues, where only a URL tells which one a comment is on.
[[nodiscard]] Comment read_comment_of_any_issue(json::Value comment);

[[nodiscard]] WorkflowRun read_workflow_run(json::Value run);
[[nodiscard]] CheckRun read_check_run(json::Value check);
[[nodiscard]] CommitStatus read_status(json::Value status, const Sha& head, json::Value creator);
[[nodiscard]] forge::Artifact read_artifact(json::Value artifact);

}  // namespace mergebot::github
