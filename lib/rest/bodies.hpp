#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "forge/forge.hpp"

namespace mergebot::rest {

/// Invalid UTF-8 becomes U+FFFD.
[[nodiscard]] std::string serialise(const nlohmann::json& value);

// The JSON that every forge takes alike.
[[nodiscard]] std::string new_pull_body(const forge::NewPull& pull);
[[nodiscard]] std::string edit_body(const forge::IssueEdit& change);
[[nodiscard]] std::string status_body(const forge::OwnCheck& check);

}  // namespace mergebot::rest
