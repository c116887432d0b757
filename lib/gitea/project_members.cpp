#include <fmt/core.h>

#include <algorithm>

#include "gitea/project.hpp"
#include "rest/objects.hpp"

namespace mergebot::gitea {
namespace {

Role role_of_mode(const std::string& mode) {
  return mode == "owner" ? Role::admin : role_named(mode).value_or(Role::none);
}

[[noreturn]] void refuse_for_team(const std::string& team, const rest::Answer& answer) {
  throw forge::Refused(forge::Cause::not_allowed,
                       fmt::format("to see who is in the team {}, the bot's account must be a member of it or an owner "
                                   "of the organization, with the scope read:organization: {}",
                                   one_line(team), answer.describe()));
}

}  // namespace

Role Project::role_of(const std::string& login) {
  const auto answer = get(fmt::format("{}/collaborators/{}/permission", root_, rest::path_segment(login)));
  if (answer.status == 404) return Role::none;
  if (answer.status == 403) {
    throw forge::Refused(forge::Cause::not_allowed,
                         "to see who may do what, the bot's account must be an admin of the repository or an owner of "
                         "the organization: " +
                             answer.describe());
  }
  const auto reported = role_of_mode(answer.document()["permission"].string());
  return reported == Role::admin ? reported : role_by_teams(login, reported);
}

/// What Gitea reports leaves out a team's rights by unit. It is too low for a team that writes code, and a team's
/// general `write` need not cover code.
Role Project::role_by_teams(const std::string& login, Role reported) {
  const auto answer = get(root_ + "/teams");
  if (answer.status == 405) return reported;  // a person's repository
  const auto teams = answer.document();
  const auto writes_code = [](json::Value team) {
    return role_of_mode(team["units_map"]["repo.code"].string_or("")) >= Role::write;
  };
  std::optional<forge::Refused> doubt;
  const auto is_in_one = [&](const auto& matters) {
    return std::ranges::any_of(teams.root().items(), [&](json::Value team) {
      try {
        return matters(team) && is_in_team(team, login);
      } catch (const forge::Refused& refusal) {
        doubt = refusal;
        return false;
      }
    });
  };
  const auto misleads = [&](json::Value team) {
    return team["permission"].string_or("") == "write" && !writes_code(team);
  };
  // An admin would have been reported as one.
  const auto grants = [&](json::Value team) {
    return writes_code(team) && role_of_mode(team["permission"].string_or("")) != Role::admin;
  };
  if (reported == Role::write && !is_in_one(misleads) && !doubt) return reported;
  if (is_in_one(grants)) return Role::write;
  if (doubt && may_be_assigned(login)) throw forge::Refused(*doubt);
  return std::min(reported, Role::read);
}

bool Project::is_in_team(json::Value team, const std::string& login) {
  const auto answer = get(fmt::format("/teams/{}/members/{}", team["id"].integer(), rest::path_segment(login)));
  if (answer.ok()) return true;
  // The same 404 means "not a member" and "not for you to know".
  const auto list = get(fmt::format("/teams/{}/members?limit=1&page=1", team["id"].integer()));
  if (!list.ok()) refuse_for_team(current().owner() + "/" + team["name"].string(), list);
  return false;
}

/// True of everybody who may write, and of some others.
bool Project::may_be_assigned(const std::string& login) {
  const auto people = get(root_ + "/assignees").document();
  return std::ranges::any_of(people.root().items(),
                             [&](json::Value user) { return equals_ignoring_case(rest::read_login(user), login); });
}

Strings Project::team_members(const std::string& team) {
  const auto parts = split(team, "/");
  if (parts.size() != 2) return {};
  const auto path = fmt::format("/orgs/{}/teams", rest::path_segment(parts[0]));
  const auto require_right = [&](const std::string& target) {
    const auto answer = get(target + "?limit=1&page=1");
    if (answer.status == 403) refuse_for_team(team, answer);
    return answer.ok();
  };
  if (!require_right(path)) return {};
  std::string members;
  for_each({.path = path}, [&](json::Value each) {
    if (equals_ignoring_case(each["name"].string(), parts[1])) {
      members = fmt::format("/teams/{}/members", each["id"].integer());
    }
  });
  return members.empty() || !require_right(members) ? Strings() : list({.path = members}, rest::read_login);
}

Account Project::account(const std::string& login) {
  const auto answer = get("/users/" + rest::path_segment(login));
  return answer.status == 404 ? connection_.account_named(login) : connection_.account_from(answer.document().root());
}

std::string Project::login_of_email(const std::string& email, const Strings& likely) {
  for (const auto& login : likely) {
    const auto answer = get("/users/" + rest::path_segment(login));
    if (answer.status != 404 && equals_ignoring_case(answer.document()["email"].string_or(""), email)) return login;
  }
  return {};
}

}  // namespace mergebot::gitea
