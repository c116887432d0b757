#include "core/model/people.hpp"

#include <array>

namespace mergebot {
namespace {

constexpr std::array<std::string_view, 6> role_names{"none", "read", "triage", "write", "maintain", "admin"};

}  // namespace

std::string_view name_of(Role role) { return role_names.at(static_cast<std::size_t>(role)); }

std::optional<Role> role_named(std::string_view name) { return enum_named<Role>(role_names, lower(name)); }

Role People::role_of(std::string_view login) const {
  const auto found = roles.find(login);
  return found == roles.end() ? Role::none : found->second;
}

bool People::in_team(std::string_view login, std::string_view team) const {
  const auto found = teams.find(team);
  return found != teams.end() && includes_ignoring_case(found->second, login);
}

}  // namespace mergebot
