#pragma once

#include <optional>
#include <string>

#include "forge/forge.hpp"
#include "github/dialect.hpp"
#include "rest/objects.hpp"

/// GitHub's objects as our own, whether REST or a webhook brought them. All throw json::Malformed.
namespace mergebot::github {

using rest::read_artifact;
using rest::read_comment;
using rest::read_issue;
using rest::read_label;
using rest::read_labels;
using rest::read_login;
using rest::read_number;
using rest::read_optional_sha;
using rest::read_repository;
using rest::read_sha;

[[nodiscard]] Role read_role(json::Value permission);

[[nodiscard]] Pull read_pull(json::Value pull);
/// Nothing if it has not been submitted.
[[nodiscard]] std::optional<Review> read_review(json::Value review);

[[nodiscard]] CommitStatus read_status(json::Value status, const Sha& head, json::Value creator);

}  // namespace mergebot::github
