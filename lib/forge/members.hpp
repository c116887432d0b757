#pragma once

#include <string>

#include "core/model/people.hpp"

namespace mergebot::forge {

/// Who people are, and what they may do in the repository.
class Members {
 public:
  virtual ~Members() = default;

  [[nodiscard]] virtual Role role_of(const std::string& login) = 0;
  /// Empty if "org/team" does not exist or cannot be read.
  [[nodiscard]] virtual Strings team_members(const std::string& team) = 0;
  [[nodiscard]] virtual Account account(const std::string& login) = 0;
  /// Whose verified address that is, trying the `likely` logins first. Empty if the forge does not show it.
  [[nodiscard]] virtual std::string login_of_email(const std::string& email, const Strings& likely) = 0;
};

}  // namespace mergebot::forge
