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
};

}  // namespace mergebot::forge
