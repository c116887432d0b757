#include "server/setup/doctor.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <vector>

#include "git/mirror.hpp"
#include "policy/in_force.hpp"
#include "server/data_directory.hpp"
#include "server/forges.hpp"
#include "server/setup/gitea_doctor.hpp"
#include "server/setup/manifest.hpp"
#include "server/setup/policy_findings.hpp"
#include "store/repos.hpp"
#include "store/store.hpp"

namespace mergebot::server::setup {
namespace {

constexpr std::size_t most_repositories_examined = 100;
constexpr const char* check_connection = "Check MERGEBOT_GITHUB_URL, the proxy and MERGEBOT_CA_FILE";

class Examination {
 public:
  Examination(Clock& clock, const Report& report, Mending mending)
      : clock_(clock), report_(report), mending_(mending) {}

  void run(const std::optional<std::filesystem::path>& file, const config::Environment& environment) {
    const bool configured = attempt("configuration", "config/mergebot.yaml describes each setting",
                                    [&] { check_configuration(file, environment); });
    const bool signs = !service_.signing_key.empty();
    attempt("git", signs ? "Check git and the signing key" : "Install a recent git", [&] {
      (void)mirrors_for(service_);
      report_({Health::ok, "git", signs ? "2.38 or later, and commits are signed" : "2.38 or later"});
    });
    if (knows_data_dir_) {
      database_is_readable_ =
          attempt("database", "Run this as the service's user; if the file is damaged, restore a backup",
                  [&] { check_database(); });
    }
    if (!configured || !service_.has_credentials()) {
      return report_({Health::warning, configured ? name_of(service_.forge) : "the forge", "not asked",
                      "Mend the configuration first"});
    }
    // The repositories of another forge are not this one's to check or to change.
    try {
      require_own_data(service_);
    } catch (const InputError& error) {
      if (database_is_readable_) return report_({Health::failure, "data directory", error.what()});
    }
    check_forge();
  }

  std::vector<forge::Repository> run(const config::Service& running) {
    service_ = running;
    client_ = http::make_client({service_.ca_file, service_.https_proxy, service_.no_proxy});
    attempt("database", "Restore a backup", [&] { check_database(); });
    check_forge();
    return found_;
  }

 private:
  void check_forge() {
    if (service_.forge != config::ForgeKind::github) return check_gitea();
    if (mending_ == Mending::webhooks) {
      report_({Health::failure, "webhooks", "--create-webhooks is for Gitea and Forgejo",
               "On GitHub the set-up page makes the App's webhook"});
    }
    check_github();
  }

  /// What `check` throws becomes a failure for each line of its message.
  bool attempt(const std::string& subject, const std::string& remedy, const std::function<void()>& check) const {
    try {
      check();
      return true;
    } catch (const std::exception& error) {
      for (const auto line : split_lines(error.what())) report_({Health::failure, subject, std::string(line), remedy});
      return false;
    }
  }

  void check_configuration(const std::optional<std::filesystem::path>& file, const config::Environment& environment) {
    for (const auto& warning : config::misspelt_variables(environment)) {
      report_({Health::warning, "configuration", warning});
    }
    service_.data_dir = config::configured_data_dir(file, environment).value_or(service_.data_dir);
    knows_data_dir_ = true;
    service_ = config::load_service(file, environment, config::Credentials::optional);
    client_ = http::make_client({service_.ca_file, service_.https_proxy, service_.no_proxy});
    if (!service_.has_credentials()) {
      report_({Health::failure, "configuration", "there are no GitHub credentials",
               "Run `mergebot serve` and open its set-up page, or name the service's directory with --data-dir"});
    } else if (service_.public_url.empty()) {
      report_({Health::warning, "configuration", "with no public URL, comments cannot link to the web pages",
               "Set MERGEBOT_PUBLIC_URL"});
    } else {
      report_({Health::ok, "configuration", "valid, for " + service_.public_url});
    }
  }

  void check_database() {
    const auto file = DataDirectory{service_.data_dir}.database();
    if (!exists(file)) {
      return report_({Health::warning, "database", file.string() + " does not exist",
                      "The first start creates it; if the service has run, name its directory with --data-dir"});
    }
    if (access(file.c_str(), R_OK | W_OK) != 0) throw InputError("this user cannot write to " + file.string());
    store::Db db(file);
    db.run_script("PRAGMA query_only = ON");
    const bool is_current = store::pending_migrations(db) == 0;
    const auto verdict = db.first("PRAGMA quick_check(1)", {}, &store::Row::text);
    if (verdict != "ok") throw InputError("it is damaged: " + one_line(verdict.value_or("")));
    if (!is_current) {
      return report_({Health::warning, "database", "it is from an older release, so its settings were not read",
                      "Back it up; the next start upgrades it"});
    }
    for (const auto& repo : store::repos(db)) {
      const Settings settings = policy::settings_of(db, repo.id);
      for (const auto& finding : judge_policy(db, repo, service_.channels)) report_(finding);
      const bool queue_pushes = settings.queue.enabled && settings.merge.method != MergeMethod::squash;
      methods_[repo.remote.name] = queue_pushes ? MergeMethod::push : settings.merge.method;
      known_.push_back(repo.remote);
    }
    report_({Health::ok, "database", file.string() + " is sound"});
  }

  void check_gitea() {
    const gitea::Options options{service_.forge_url, service_.forge_token,
                                 service_.forge == config::ForgeKind::forgejo};
    GiteaExamination gitea{service_, {options, *client_, clock_}, report_};
    std::vector<forge::Repository> repositories;
    attempt(name_of(service_.forge), "Check MERGEBOT_FORGE_URL, the token, the proxy and MERGEBOT_CA_FILE", [&] {
      if (gitea.check_server()) repositories = gitea.repositories(known_);
    });
    check_each(repositories, [&](const forge::Repository& repository, MergeMethod method) {
      gitea.check_repository(repository.name, method, mending_ == Mending::webhooks);
    });
  }

  void check_github() {
    const bool is_app = !service_.app_id.empty();
    attempt("key", "Generate a private key in the App's settings, and give the service that file", [&] {
      inspector_.emplace(github::Options{service_.github_url, service_.github_api_url, service_.app_id,
                                         service_.private_key, service_.github_token},
                         *client_, clock_);
      if (is_app) report_({Health::ok, "key", "an RSA private key"});
    });
    const bool reached = attempt("GitHub", check_connection, [&] {
      report_(judge_clock(github::clock_lead(service_.github_api_url, *client_, clock_)));
    });
    if (!inspector_ || !reached) return;
    if (is_app) return check_app();
    if (attempt("token", "Make a new token", [&] { report_(judge_token(inspector_->token())); }))
      check_branches(known_);
    report_({Health::warning, "webhooks", "only an App's deliveries are checked",
             "Look at Recent Deliveries in the webhook's settings"});
  }

  void check_app() {
    const auto permissions = keys_in(needed_grants().permissions);
    github::AppFacts app;
    if (!attempt("app", "Check the clock, and that the ID and the key are of the same App",
                 [&] { app = inspector_->app(permissions); })) {
      return;
    }
    report_(judge_app(app, needed_grants()));
    std::vector<forge::Repository> repositories;
    attempt("installations", check_connection, [&] {
      const auto installations = inspector_->installations(permissions);
      if (installations.empty()) {
        report_({Health::failure, "installations", "there are none",
                 "Install the App at " + app.url + "/installations/new"});
      }
      const Strings owners = service_.allowed_owners.empty() ? Strings{app.owner} : service_.allowed_owners;
      for (const auto& installation : installations) check_installation(installation, owners, repositories);
    });
    attempt("webhooks", "Make the App's webhook active", [&] { report_(judge_deliveries(inspector_->deliveries())); });
    check_branches(repositories);
  }

  void check_installation(const github::InstallationFacts& installation, const Strings& owners,
                          std::vector<forge::Repository>& repositories) {
    const Finding finding = judge_installation(installation, needed_grants());
    if (!includes_ignoring_case(owners, installation.account)) {
      return report_({Health::warning, finding.subject, "its events are dropped",
                      "To serve it, add the account to MERGEBOT_ALLOWED_OWNERS"});
    }
    report_(finding);
    if (installation.suspended) return;
    attempt(finding.subject, check_connection, [&] {
      const auto found = inspector_->repositories(installation.id);
      repositories.insert(repositories.end(), found.begin(), found.end());
    });
  }

  void check_branches(const std::vector<forge::Repository>& repositories) {
    check_each(repositories, [&](const forge::Repository& repository, MergeMethod method) {
      report_(judge_branch(repository.name, inspector_->default_branch(repository), method));
    });
  }

  void check_each(const std::vector<forge::Repository>& repositories,
                  const std::function<void(const forge::Repository&, MergeMethod)>& check) {
    found_ = repositories;
    std::size_t examined = 0;
    for (const auto& repository : repositories) {
      if (examined++ == most_repositories_examined && mending_ == Mending::nothing) {
        return report_({Health::warning, "repositories",
                        fmt::format("only the first {} of {} were checked", examined - 1, repositories.size())});
      }
      const auto stored = methods_.find(repository.name);
      const MergeMethod method = stored == methods_.end() ? Settings().merge.method : stored->second;
      attempt(repository.name, "Check that the bot has access to it", [&] { check(repository, method); });
    }
  }

  Clock& clock_;
  const Report& report_;
  Mending mending_;
  config::Service service_;
  bool knows_data_dir_ = false;
  bool database_is_readable_ = false;
  std::unique_ptr<http::Client> client_;
  std::optional<github::Inspector> inspector_;
  std::vector<forge::Repository> known_;
  std::vector<forge::Repository> found_;
  MapIgnoringCase<MergeMethod> methods_;
};

}  // namespace

void examine(const std::optional<std::filesystem::path>& file, const config::Environment& environment, Clock& clock,
             const Report& report, Mending mending) {
  Examination(clock, report, mending).run(file, environment);
}

std::vector<forge::Repository> examine_running(const config::Service& service, Clock& clock, const Report& report) {
  return Examination(clock, report, Mending::nothing).run(service);
}

}  // namespace mergebot::server::setup
