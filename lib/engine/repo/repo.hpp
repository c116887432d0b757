#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/wildcard.hpp"
#include "core/gate/gate.hpp"
#include "engine/repo/bot.hpp"
#include "engine/repo/records.hpp"
#include "git/mirror.hpp"
#include "store/repos.hpp"

namespace mergebot::engine {

/// One repository's part of the local picture, and its policy as it was when this was made. It reaches neither the
/// forge nor git: code that needs those takes them as ports.
class Repo : public store::Repo {
 public:
  Repo(Records& records, Bot& bot, store::Repo stored, std::shared_ptr<const Policy> policy, std::string delivery = {});

  [[nodiscard]] Instant now() const { return records_.clock.now(); }
  [[nodiscard]] const Policy& policy() const { return *policy_; }
  [[nodiscard]] const Settings& settings() const { return policy_->settings; }
  [[nodiscard]] bool observing() const { return settings().mode == BotMode::observe; }
  /// The default branch, and those in `merge.branches`.
  [[nodiscard]] bool takes_merges(const std::string& branch) const {
    return branch == remote.default_branch || matches_any(settings().merge.branches, branch);
  }

  [[nodiscard]] const Account& bot() const { return bot_.identity().account; }
  [[nodiscard]] bool is_bot(std::string_view login) const { return equals_ignoring_case(login, bot().login); }
  [[nodiscard]] std::string handle() const { return bot_.handles().front(); }
  [[nodiscard]] git::Signature signature(Instant time) const { return {bot().name, bot().email, time}; }

  /// "GitHub" or "Gitea", for replies.
  [[nodiscard]] std::string forge_name() const { return bot_.site().name; }
  [[nodiscard]] forge::Site site() const { return bot_.site(); }
  [[nodiscard]] std::string url() const { return bot_.site().url + "/" + remote.name; }
  [[nodiscard]] std::string profile_url(const std::string& login) const { return bot_.site().url + "/" + login; }
  [[nodiscard]] std::string pull_url(int number) const;
  /// A last paragraph for a comment, which links to the PR's page here. Empty without a public URL.
  [[nodiscard]] std::string page_link(int number) const;

  /// `work` sees one snapshot.
  template <typename Work>
  auto read(Work work) const {
    return records_.store.read(std::move(work));
  }

  /// Calls one of the store's queries about this repository.
  template <typename Query, typename... Arguments>
  [[nodiscard]] auto query(Query ask, const Arguments&... arguments) const {
    return read([&](store::Db& db) { return ask(db, id, arguments...); });
  }

  template <typename Work>
  auto write(Work work, store::Durability durability = store::Durability::on_disk) const {
    return records_.store.write([&](store::Db& db) { return work(records_.about(db, id, delivery_)); }, durability);
  }

  /// A lock, for work that tasks of different lanes must not do twice at once.
  [[nodiscard]] Turns::Turn take_turn(const std::string& subject) const {
    return {records_.turns, std::to_string(id) + " " + subject};
  }

 private:
  Records& records_;
  Bot& bot_;
  std::shared_ptr<const Policy> policy_;
  std::string delivery_;
};

}  // namespace mergebot::engine
