#include "engine/context.hpp"

#include <fmt/core.h>

#include "engine/policy.hpp"

namespace mergebot::engine {

git::RemoteSource remote_of(forge::Project& project, std::string name) {
  return [&project, name = std::move(name)](bool renew) {
    auto access = project.git_access(name, renew);
    return git::Remote{std::move(access.url), std::move(access.authorization)};
  };
}

Account account_of(const Context& context, const std::string& login) {
  try {
    return context.project().account(login);
  } catch (const forge::Refused&) {
    return {.login = login, .name = login, .email = login + "@users.noreply.invalid"};
  }
}

Context::Context(Services& shared, store::Task running, forge::Urgency urgency)
    : services(shared),
      task(std::move(running)),
      repo(read([&](store::Db& db) { return store::repo(db, task.repo); })),
      bot_(services.identity().account),
      handle_(services.handles().front()),
      policy_(stored_policy(services, repo.id)) {
  set_urgency(urgency);
}

void Context::set_urgency(forge::Urgency urgency) {
  project_ = services.forge.project(repo.remote, urgency);
  mirror_ = services.mirrors.open(std::to_string(repo.remote.id), remote_of(*project_, repo.remote.name));
}

std::string log_fields(const store::Task& task, std::string_view repository) {
  auto fields = fmt::format("repo={} task={}", one_line(repository), task.kind);
  if (task.number != 0) fields += fmt::format(" pull={}", task.number);
  if (!task.delivery.empty()) fields += fmt::format(" delivery={}", one_line(task.delivery));
  return fields;
}

std::string Context::log_fields() const { return engine::log_fields(task, repo.remote.name); }

std::string Context::profile_url(std::string_view login) const {
  return fmt::format("{}/{}", services.forge.site().url, login);
}

std::string Context::pull_url(int number) const {
  const auto site = services.forge.site();
  return fmt::format("{}/{}/{}/{}", site.url, repo.remote.name, site.pull_path, number);
}

std::string Context::page_link(int number) const {
  const auto& site = services.options.public_url;
  return site.empty() ? "" : fmt::format("\n\n[Live status]({}/repos/{}/pulls/{})", site, repo.remote.name, number);
}

void Context::finish(const std::function<void(const Transaction&)>& work, store::Durability durability) {
  write(
      [&](const Transaction& tx) {
        // First, so that `work` can schedule the same task anew.
        store::finish_task(tx.db, task, tx.now);
        work(tx);
      },
      durability);
  finished_ = true;
}

}  // namespace mergebot::engine
