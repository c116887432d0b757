#pragma once

#include <string>

#include "config/yaml.hpp"

/// Readers for text that must have a certain form. Each gives the spelling that the rest of the program expects.
namespace mergebot::config {

/// A login or "org/team", without "@".
[[nodiscard]] std::string as_login_or_team(const yaml::Node& node);
/// The same, or "role:write", "role:maintain" or "role:admin".
[[nodiscard]] std::string as_approver(const yaml::Node& node);
/// An entry of Permissions.
[[nodiscard]] std::string as_permission(const yaml::Node& node);

[[nodiscard]] std::string as_regex(const yaml::Node& node);
/// A Mustache template, which may have several lines.
[[nodiscard]] std::string as_template(const yaml::Node& node);
[[nodiscard]] std::string as_branch(const yaml::Node& node);
/// A name of a branch or tag in which `*` is any text.
[[nodiscard]] std::string as_ref_pattern(const yaml::Node& node);
[[nodiscard]] std::string as_link(const yaml::Node& node);
/// "app:SLUG", "@LOGIN" or the path of a workflow file.
[[nodiscard]] std::string as_check_source(const yaml::Node& node);

}  // namespace mergebot::config
