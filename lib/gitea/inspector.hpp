#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "gitea/gitea.hpp"

namespace mergebot::gitea {

struct Hook {
  std::int64_t id = 0;
  std::string url;
  bool active = false;
  bool of_organization = false;
  Strings missing_events;
  std::string branch_filter;  // empty if it has none
};

struct RepositoryFacts {
  std::string name;
  std::string default_branch;
  bool is_admin = false;  // the bot, here and below
  bool may_push = true;   // to the default branch, here and below
  bool may_merge = true;
  bool uses_actions = false;
  bool may_list_runs = false;
  Strings disabled_methods;  // of "squash", "merge" and "rebase"
  Strings unreadable_teams;
  std::vector<Hook> hooks;  // those that the bot may see
};

class Connection;

/// Reads how the bot is set up on Gitea. Its calls throw forge::Refused or TransientError.
class Inspector {
 public:
  Inspector(const Options& options, http::Client& client, Clock& clock);
  ~Inspector();

  [[nodiscard]] std::string version();
  [[nodiscard]] Strings missing_scopes();
  [[nodiscard]] std::string login();
  /// Those that the bot has been given, without archives and mirrors.
  [[nodiscard]] std::vector<forge::Repository> repositories();
  [[nodiscard]] RepositoryFacts examine(const std::string& repository);

  /// The one call that changes anything. It replaces the repository's own hooks to that URL.
  void create_webhook(const RepositoryFacts& repository, const std::string& url, const std::string& secret);

 private:
  std::unique_ptr<Connection> connection_;
};

}  // namespace mergebot::gitea
