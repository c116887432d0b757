#pragma once

#include <functional>
#include <string>
#include <vector>

#include "config/service.hpp"
#include "gitea/inspector.hpp"
#include "server/setup/findings.hpp"

namespace mergebot::server::setup {

/// What stands between the bot and landing by `method`.
[[nodiscard]] std::vector<Finding> judge_rights(const gitea::RepositoryFacts& facts, MergeMethod method);
/// `url` is where deliveries should go.
[[nodiscard]] Finding judge_hooks(const gitea::RepositoryFacts& facts, const std::string& url);

/// The part of `mergebot doctor` that asks Gitea or Forgejo.
struct GiteaExamination {
  const config::Service& service;
  gitea::Inspector inspector;
  std::function<void(const Finding&)> report;
  /// False if the token will not do.
  [[nodiscard]] bool check_server();
  /// Those that the bot has been given, and those it has `heard_of`.
  [[nodiscard]] std::vector<forge::Repository> repositories(const std::vector<forge::Repository>& heard_of);
  void check_repository(const std::string& name, MergeMethod method, bool create_webhook);
};

}  // namespace mergebot::server::setup
