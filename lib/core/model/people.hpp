#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace mergebot {

/// In rising order, so roles compare with < and >=.
enum class Role { none, read, triage, write, maintain, admin };

[[nodiscard]] std::string_view name_of(Role role);
[[nodiscard]] std::optional<Role> role_named(std::string_view name);

struct Account {
  std::string login;
  std::int64_t id = 0;
  std::string name;          // the login if the profile has none
  std::string email;         // the forge's no-reply address, which it links to the account
  std::string public_email;  // from the profile; can be empty
};

/// What has been read about the people around a PR. Whoever is absent has no role and no team.
struct People {
  MapIgnoringCase<Role> roles;
  MapIgnoringCase<Strings> teams;  // "org/team", or an e-mail address, to logins; empty if it cannot be read

  [[nodiscard]] Role role_of(std::string_view login) const;
  [[nodiscard]] bool in_team(std::string_view login, std::string_view team) const;
};

}  // namespace mergebot
