#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "sandbox/state.hpp"

/// The sandbox's state in GitHub's JSON.
namespace mergebot::sandbox {

using Json = nlohmann::json;

[[nodiscard]] std::string text_of(const Json& json);
[[nodiscard]] std::string wire_name(Outcome outcome);
[[nodiscard]] Outcome outcome_named(const std::string& name);

[[nodiscard]] Json user_json(const std::string& login);
[[nodiscard]] Json repository_json(const RepoState& repo);
[[nodiscard]] Json labels_json(const Strings& names);
/// Lists, and reviews' webhooks, have the short form.
[[nodiscard]] Json short_pull_json(const RepoState& repo, const Topic& topic);
[[nodiscard]] Json pull_json(const RepoState& repo, const Topic& topic);
[[nodiscard]] Json issue_json(const RepoState& repo, const Topic& topic);
[[nodiscard]] Json review_json(const Review& review);
[[nodiscard]] Json comment_json(const RepoState& repo, const Comment& comment);
[[nodiscard]] Json run_json(const StoredRun& stored);
[[nodiscard]] Json workflow_json(const RepoState& repo, const std::string& path, const std::string& name);
[[nodiscard]] Json check_json(const StoredCheck& stored);
[[nodiscard]] Json job_json(const RepoState& repo, const StoredCheck& stored);
[[nodiscard]] Json status_json(const CommitStatus& status);

}  // namespace mergebot::sandbox
