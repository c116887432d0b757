#pragma once

#include <functional>
#include <memory>
#include <string>

#include "engine/services.hpp"
#include "engine/transaction.hpp"
#include "store/repos.hpp"
#include "store/tasks.hpp"

namespace mergebot::engine {

/// What one run of one task works with.
class Context {
 public:
  /// A task without an id stands for a request from outside, which has nothing to finish.
  Context(Services& shared, store::Task running, forge::Urgency urgency);

  Services& services;
  const store::Task task;
  const store::Repo repo;  // as it was when the task began

  [[nodiscard]] forge::Project& project() const { return *project_; }
  [[nodiscard]] git::Mirror& mirror() const { return *mirror_; }
  /// For a task that learns only as it runs how urgent it is. Call it before project() or mirror().
  void set_urgency(forge::Urgency urgency);
  [[nodiscard]] Instant now() const { return services.clock.now(); }

  /// The stored rules and settings, as they were when the task began.
  [[nodiscard]] const Policy& policy() const { return *policy_; }
  [[nodiscard]] const Settings& settings() const { return policy_->settings; }
  [[nodiscard]] bool observing() const { return settings().mode == BotMode::observe; }

  [[nodiscard]] const Account& bot() const { return bot_; }
  [[nodiscard]] const std::string& handle() const { return handle_; }
  [[nodiscard]] std::string profile_url(std::string_view login) const;
  [[nodiscard]] std::string pull_url(int number) const;
  /// A last paragraph for a comment, which links to the PR's page here. Empty without a public URL.
  [[nodiscard]] std::string page_link(int number) const;

  /// "repo=... pull=... delivery=...", for the log.
  [[nodiscard]] std::string log_fields() const;

  template <typename Work>
  auto read(Work work) const {
    return services.store.read(std::move(work));
  }

  template <typename Work>
  auto write(Work work, store::Durability durability = store::Durability::on_disk) const {
    return services.store.write(
        [&](store::Db& db) {
          return work(Transaction{db, repo.id, now(), task.delivery});
        },
        durability);
  }

  /// Does `work` and removes the task, in one transaction. A task that returns without this is removed afterwards.
  void finish(const std::function<void(const Transaction&)>& work,
              store::Durability durability = store::Durability::on_disk);
  [[nodiscard]] bool finished() const { return finished_; }

 private:
  Account bot_;
  std::string handle_;
  std::shared_ptr<const Policy> policy_;
  std::unique_ptr<forge::Project> project_;
  std::unique_ptr<git::Mirror> mirror_;
  bool finished_ = false;
};

[[nodiscard]] std::string log_fields(const store::Task& task, std::string_view repository);

/// A deleted account has only its login.
[[nodiscard]] Account account_of(const Context& context, const std::string& login);

/// How git reaches the repository `name`: the project itself, or a fork of it.
[[nodiscard]] git::RemoteSource remote_of(forge::Project& project, std::string name);

}  // namespace mergebot::engine
