#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "forge/repository.hpp"
#include "github/github.hpp"

namespace mergebot::github {

struct Grants {
  std::map<std::string, std::string> permissions;  // "contents" to "write"
  Strings events;
};

struct AppFacts {
  std::string slug;
  std::string owner;
  std::string url;
  Grants grants;
};

struct InstallationFacts {
  std::int64_t id = 0;
  std::string account;
  bool personal = false;
  bool suspended = false;
  Grants grants;
};

struct TokenFacts {
  std::string login;
  std::optional<Strings> scopes;  // only a classic token has them
};

struct DeliveryFacts {
  std::string event;
  int status = 0;  // 0 if nothing answered
};

struct BranchRule {
  std::string type;
  std::optional<bool> may_bypass;  // if GitHub tells
  Strings merge_methods;           // the only ones that it allows, if it names any
};

struct BranchFacts {
  std::string branch;
  Strings disabled_methods;  // of "squash", "merge" and "rebase"
  bool has_protection = false;
  std::vector<BranchRule> rules;  // of rulesets
};

/// How far our clock is ahead of GitHub's; nothing if its answer has no date. Needs no credentials.
[[nodiscard]] std::optional<Duration> clock_lead(const std::string& api_url, http::Client& client, const Clock& clock);

/// Reads how the bot is set up on GitHub. Its calls throw forge::Refused or TransientError.
class Inspector {
 public:
  /// Makes no request. Throws InputError if the key is not an RSA private key.
  Inspector(const Options& options, http::Client& client, Clock& clock);
  ~Inspector();
  Inspector(const Inspector&) = delete;
  Inspector& operator=(const Inspector&) = delete;

  // For an App. Only the `permissions` named are looked for.
  [[nodiscard]] AppFacts app(const Strings& permissions);
  [[nodiscard]] std::vector<InstallationFacts> installations(const Strings& permissions);
  [[nodiscard]] std::vector<forge::Repository> repositories(std::int64_t installation);
  /// The last 30, newest first.
  [[nodiscard]] std::vector<DeliveryFacts> deliveries();

  /// For an account.
  [[nodiscard]] TokenFacts token();

  [[nodiscard]] BranchFacts default_branch(const forge::Repository& repository);

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

}  // namespace mergebot::github
