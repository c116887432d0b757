#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/settings.hpp"
#include "github/inspector.hpp"

/// What `mergebot doctor` makes of what it has read. Nothing here does I/O.
namespace mergebot::server::setup {

enum class Health { ok, warning, failure };

struct Finding {
  Health health = Health::ok;
  std::string subject;
  std::string text;
  std::string remedy;
};

[[nodiscard]] std::string line_of(const Finding& finding);

[[nodiscard]] Finding judge_clock(std::optional<Duration> lead);
[[nodiscard]] Finding judge_app(const github::AppFacts& app, const github::Grants& needed);
[[nodiscard]] Finding judge_installation(const github::InstallationFacts& installation, const github::Grants& needed);
[[nodiscard]] Finding judge_token(const github::TokenFacts& token);
/// `deliveries` are newest first.
[[nodiscard]] Finding judge_deliveries(const std::vector<github::DeliveryFacts>& deliveries);
[[nodiscard]] Finding judge_branch(const std::string& repository, const github::BranchFacts& facts, MergeMethod method);

}  // namespace mergebot::server::setup
