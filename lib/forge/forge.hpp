#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/rules/code_owners.hpp"
#include "forge/ci.hpp"
#include "forge/issues.hpp"
#include "forge/members.hpp"
#include "forge/pulls.hpp"
#include "forge/refs.hpp"
#include "forge/refusal.hpp"
#include "forge/urgency.hpp"

/// Everything that the engine asks of a forge, in our own types. Calls block, have deadlines and are thread-safe.
/// They throw Refused, or TransientError once their own quick retries are spent. Lists are always complete.
namespace mergebot::forge {

struct Identity {
  Account account;     // "name[bot]" for an App
  std::string handle;  // what people would type after "@"
  std::string owner;   // who owns the App; empty for an account
};

/// Of requests in this hour, as the forge last reported it.
struct Allowance {
  std::int64_t installation = 0;  // 0 for an account
  std::int64_t remaining = 0;
  std::int64_t limit = 0;
};

/// How people know the forge.
struct Site {
  std::string name;            // "GitHub"
  std::string url;             // without a final slash
  std::string pull_path;       // between a repository's address and a PR's number: "pull"
  std::string bypass;          // what "An admin can" do to let the account BOT past a branch's protection
  Strings folders{".github"};  // where a repository keeps its files for the forge
  OwnersDialect owners = OwnersDialect::github;
};

/// Enough of a repository to tell whether anything has happened there.
struct Pulse {
  Repository repository;  // without its installation
  Sha tip;                // of the default branch; empty if there is none
  Instant last_change;    // the latest push, or update of an issue or a PR, which a comment or a review is too
};

/// All the ports of one repository, as an adapter provides them. Code that uses the forge takes only those it needs.
class Project : public Refs,
                public Members,
                public Pulls,
                public Issues,
                public CiResults,
                public CiLogs,
                public CiControl {};

class Forge {
 public:
  virtual ~Forge() = default;

  /// Asked once, then remembered.
  [[nodiscard]] virtual Identity identity() = 0;
  [[nodiscard]] virtual Site site() const = 0;
  [[nodiscard]] virtual std::vector<Allowance> allowances() = 0;
  /// Cheap: it makes no request.
  [[nodiscard]] virtual std::unique_ptr<Project> project(const Repository& repository, Urgency urgency) = 0;
  /// Of some dozens of one owner's repositories, in one request. Leaves out those of which it cannot tell.
  [[nodiscard]] virtual std::vector<Pulse> pulses(const std::vector<Repository>& /*repositories*/) { return {}; }
};

}  // namespace mergebot::forge
