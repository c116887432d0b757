#include "gitea/project.hpp"

#include <fmt/core.h>

#include <utility>

#include "rest/objects.hpp"

namespace mergebot::gitea {

std::unique_ptr<forge::Project> Connection::project(const forge::Repository& repository, forge::Urgency urgency) {
  return std::make_unique<Project>(*this, repository, urgency);
}

Project::Project(Connection& connection, forge::Repository known, forge::Urgency urgency)
    : rest::Project(connection.pipeline(),
                    known.id == 0 ? path_of(known.name) : fmt::format("/repositories/{}", known.id)),
      connection_(connection),
      known_(std::move(known)),
      urgency_(urgency) {}

/// Gitea knows a repository by its id, but nothing below it. The name is asked for first, because after a rename
/// the one that the caller knows may be another repository's.
rest::Answer Project::send(const rest::Call& call) {
  if (known_.id == 0 || !call.target.starts_with(root_ + "/")) return connection_.send(call, urgency_);
  auto by_name = call;
  by_name.target = path_of(current().name) + call.target.substr(root_.size());
  return connection_.send(by_name, urgency_);
}

forge::Repository Project::current() {
  {
    const std::scoped_lock lock(mutex_);
    if (current_.id != 0) return current_;
  }
  return repository();
}

forge::Repository Project::repository() {
  const auto found = get(root_).document();
  const std::scoped_lock lock(mutex_);
  current_ = read_repository(found.root());
  return current_;
}

forge::GitAccess Project::git_access(const std::string& name, bool /*renew*/) {
  auto url = connection_.site().url;
  const auto full_name = name.empty() || name == known_.name ? current().name : name;
  for (const auto part : split(full_name, "/")) url += "/" + rest::path_segment(part);
  return {.url = url + ".git", .authorization = connection_.git_authorization()};
}

std::optional<forge::Branch> Project::branch(const std::string& name) {
  // What Gitea says of a branch comes from its database, which can be behind git.
  const auto tip = branch_tip(name);
  if (!tip) return std::nullopt;
  const auto answer = get(fmt::format("{}/branches/{}", root_, rest::path_segment(name)));
  if (answer.status == 404) throw TransientError(fmt::format("{} does not list the branch yet", forge_name()));
  return forge::Branch{.tip = *tip, .is_protected = answer.document()["protected"].flag()};
}

std::optional<Sha> Project::branch_tip(const std::string& name) {
  if (name.empty()) return std::nullopt;
  const auto answer = get(fmt::format("{}/git/refs/heads/{}", root_, rest::path_segment(name)));
  if (answer.status == 404) return std::nullopt;
  // All the refs that start with that name.
  const auto found = answer.document();
  for (const auto& ref : found.root().is_array() ? found.root().items() : std::vector{found.root()}) {
    if (ref["ref"].string() == "refs/heads/" + name) return rest::read_sha(ref["object"]["sha"]);
  }
  return std::nullopt;
}

}  // namespace mergebot::gitea
