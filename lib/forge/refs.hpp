#pragma once

#include <optional>
#include <string>

#include "core/model/pull.hpp"
#include "core/model/timeline.hpp"
#include "forge/repository.hpp"

namespace mergebot::forge {

struct Branch {
  Sha tip;
  bool is_protected = false;  // against being rewritten; a rule on names alone is no protection
};

struct GitAccess {
  std::string url;
  std::string authorization;  // the value of the Authorization header
  // While the credentials are new, these refusals pass by themselves:
  bool may_be_unknown = false;   // "not found"
  bool may_lack_grants = false;  // "denied"
};

/// The repository and its branches.
class Refs {
 public:
  virtual ~Refs() = default;

  [[nodiscard]] virtual Repository repository() = 0;
  /// For this repository, or for the fork `name`. After git's credentials were refused, `renew` gets new ones.
  [[nodiscard]] virtual GitAccess git_access(const std::string& name, bool renew) = 0;
  [[nodiscard]] virtual std::optional<Branch> branch(const std::string& name) = 0;
  /// Like branch(), which may take a second request to tell whether it is protected.
  [[nodiscard]] virtual std::optional<Sha> branch_tip(const std::string& name) = 0;
  /// From the second of `since` on. Empty if the forge keeps no such record.
  [[nodiscard]] virtual Pushes pushes_to(const std::string& branch, Instant since) = 0;
};

}  // namespace mergebot::forge
