#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/cache.hpp"
#include "github/credentials.hpp"
#include "github/github.hpp"

namespace mergebot::github {

/// By id if that is known, so that renames do not matter.
[[nodiscard]] std::string repository_path(const forge::Repository& repository);

/// What all projects share: the pipeline, the credentials, and what has been learnt.
class Connection final : public forge::Forge {
 public:
  Connection(const Options& options, http::Client& client, Clock& clock);

  [[nodiscard]] forge::Identity identity() override;
  [[nodiscard]] forge::Site site() const override;
  [[nodiscard]] std::vector<forge::Allowance> allowances() override;
  [[nodiscard]] std::unique_ptr<forge::Project> project(const forge::Repository& repository,
                                                        forge::Urgency urgency) override;
  [[nodiscard]] std::vector<forge::Pulse> pulses(const std::vector<forge::Repository>& repositories) override;

  [[nodiscard]] bool is_app() const { return app_.has_value(); }
  [[nodiscard]] Clock& clock() { return clock_; }
  [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }

  /// Sends with the credentials that cover `repository`.
  [[nodiscard]] Answer send(const forge::Repository& repository, const Call& call, forge::Urgency urgency);
  struct GitToken {
    std::string secret;
    InstallationToken::Standing standing;
  };
  [[nodiscard]] GitToken git_token(const forge::Repository& repository, bool renew);
  /// 0 for an account.
  [[nodiscard]] std::int64_t installation_of(const forge::Repository& repository);
  [[nodiscard]] Account account(const forge::Repository& repository, const std::string& login, forge::Urgency urgency);
  /// The ids of our own check runs that are still in progress.
  [[nodiscard]] Cache<std::string, std::int64_t>& unfinished_checks() { return unfinished_checks_; }
  /// For runs that `run-name:` has given another name.
  [[nodiscard]] Cache<std::string, std::string>& workflow_names() { return workflow_names_; }
  /// For suites whose runs the index did not list; 0 if there is no run.
  [[nodiscard]] Cache<std::string, std::int64_t>& runs_of_suites() { return runs_of_suites_; }

 private:
  template <typename Value>
  struct Dated {
    Value value;
    Instant learnt_at;
  };
  static constexpr std::size_t most_remembered = 10'000;

  template <typename Value>
  [[nodiscard]] auto learnt_now(const Value& value) const {
    return std::make_shared<const Dated<Value>>(Dated<Value>{value, clock_.now()});
  }

  /// Believes a 403 or 404 only once it cannot come from a token that is too new.
  [[nodiscard]] Answer send_as_installation(const forge::Repository& repository, const Call& call,
                                            forge::Urgency urgency);
  [[nodiscard]] std::int64_t look_up_installation(const forge::Repository& repository);
  [[nodiscard]] bool installation_has_changed(const forge::Repository& repository, std::int64_t used);
  [[nodiscard]] forge::Identity app_identity();
  [[nodiscard]] Credential& any_installation();
  [[nodiscard]] Account account_from(json::Value user) const;

  std::string web_url_;
  std::string no_reply_domain_;
  Clock& clock_;
  Pipeline pipeline_;
  std::optional<App> app_;
  FixedToken own_token_;  // anonymous for an App

  std::mutex identity_mutex_;
  std::optional<forge::Identity> identity_;
  Cache<std::string, Dated<std::int64_t>> installations_{most_remembered};
  Cache<std::string, Dated<Account>> accounts_{most_remembered};
  Cache<std::string, std::int64_t> unfinished_checks_{most_remembered};
  Cache<std::string, std::string> workflow_names_{most_remembered};
  Cache<std::string, std::int64_t> runs_of_suites_{most_remembered};
};

}  // namespace mergebot::github
