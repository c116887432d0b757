#include "github/project.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "github/readers.hpp"

namespace mergebot::github {

std::unique_ptr<forge::Project> Connection::project(const forge::Repository& repository, forge::Urgency urgency) {
  return std::make_unique<Project>(*this, repository, urgency);
}

Project::Project(Connection& connection, forge::Repository known, forge::Urgency urgency)
    : rest::Project(connection.pipeline(), repository_path(known)),
      connection_(connection),
      known_(std::move(known)),
      urgency_(urgency) {}

forge::Repository Project::repository() {
  auto current = read_repository(get(root_).document().root());
  current.installation = connection_.installation_of(known_);
  return current;
}

forge::GitAccess Project::git_access(const std::string& name, bool renew) {
  auto url = connection_.site().url;
  for (const auto part : split(name.empty() ? known_.name : name, "/")) url += "/" + path_segment(part);
  const auto token = connection_.git_token(known_, renew);
  return {.url = url + ".git",
          .authorization = rest::basic_authorization("x-access-token", token.secret),
          .may_be_unknown = token.standing.recent,
          .may_lack_grants = token.standing.brand_new && !token.standing.granted};
}

/// The tip and the protection come from this one answer, so a push costs one charged request and not two.
std::optional<json::Document> Project::about_branch(const std::string& name) {
  if (name.empty()) return std::nullopt;
  const auto answer = get(fmt::format("{}/branches/{}", root_, path_segment(name)));
  // A repository without commits can answer 409.
  if (answer.status == 404 || answer.status == 409) return std::nullopt;
  auto found = answer.document();
  // The former name of a renamed branch redirects to the new one.
  if (found["name"].string() != name) return std::nullopt;
  return found;
}

std::optional<forge::Branch> Project::branch(const std::string& name) {
  const auto about = about_branch(name);
  if (!about) return std::nullopt;
  const auto found = about->root();
  const bool covered = found["protected"].flag();
  const bool by_rulesets_alone = covered && !found["protection"].is_null() && !found["protection"]["enabled"].flag();
  return forge::Branch{.tip = read_sha(found["commit"]["sha"]),
                       .is_protected = by_rulesets_alone ? rulesets_guard(name) : covered};
}

/// A rule that we do not know, or cannot read, is taken to guard the branch.
bool Project::rulesets_guard(const std::string& branch) {
  const Strings harmless{"creation",
                         "deletion",
                         "required_signatures",
                         "required_linear_history",
                         "file_path_restriction",
                         "file_extension_restriction",
                         "max_file_path_length",
                         "max_file_size",
                         "copilot_code_review"};
  try {
    const auto types = list({.path = fmt::format("{}/rules/branches/{}", root_, path_segment(branch))},
                            [](json::Value rule) { return rule["type"].string(); });
    return std::ranges::any_of(
        types, [&](const std::string& type) { return !type.ends_with("_pattern") && !includes(harmless, type); });
  } catch (const forge::Refused&) {
    return true;
  }
}

std::optional<Sha> Project::branch_tip(const std::string& name) {
  const auto about = about_branch(name);
  return about ? std::optional(read_sha((*about)["commit"]["sha"])) : std::nullopt;
}

Role Project::role_of(const std::string& login) {
  const auto answer = get(fmt::format("{}/collaborators/{}/permission", root_, path_segment(login)));
  return answer.status == 404 ? Role::none : read_role(answer.document().root());
}

Strings Project::team_members(const std::string& team) {
  const auto parts = split(team, "/");
  if (parts.size() != 2) return {};
  try {
    return list({.path = fmt::format("/orgs/{}/teams/{}/members", path_segment(parts[0]), path_segment(parts[1]))},
                read_login);
  } catch (const forge::Refused&) {
    return {};
  }
}

Account Project::account(const std::string& login) { return connection_.account(known_, login, urgency_); }

}  // namespace mergebot::github
